/** A backstop for wasm objects whose owners are dropped unclosed. Older workerd has no finalizers. */
export function freeWhenAbandoned<Handle>(
  free: (handle: Handle) => void,
): FinalizationRegistry<Handle> | undefined {
  return globalThis.FinalizationRegistry && new FinalizationRegistry(free);
}
