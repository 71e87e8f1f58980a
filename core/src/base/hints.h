/* The wasm is built for size, but for a few files (bindings/CMakeLists.txt). These mark exceptions.
 */
#ifndef LLMW_BASE_HINTS_H
#define LLMW_BASE_HINTS_H

#ifdef __GNUC__
#define LLMW_TINY                                                                                  \
  static inline __attribute__((always_inline))     /* -Oz would call it, in hot loops. */
#define LLMW_OUT_OF_LINE __attribute__((noinline)) /* Would only bloat its hot callers. */
#define LLMW_MAYBE_UNUSED __attribute__((unused))
#else
#define LLMW_MAYBE_UNUSED
#define LLMW_TINY static inline
#define LLMW_OUT_OF_LINE
#endif

#endif
