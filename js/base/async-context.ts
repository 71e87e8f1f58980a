/** Runs a task, a microtask later, in the async context that was captured. */
export type InContext = <Result>(task: () => Result | PromiseLike<Result>) => Promise<Result>;

/**
 * Captures the caller's async context, such as an `AsyncLocalStorage` or a tracer's active span. It needs
 * no API of any runtime, since a promise's callback runs in the context in which `then` was called.
 */
export function captureContext(): InContext {
  const tasks: (() => void)[] = [];
  let wake: () => void;

  function awaitTasks(): void {
    new Promise<void>((resolve) => {
      wake = resolve;
    }).then(() => {
      awaitTasks();
      for (const task of tasks.splice(0)) task();
    });
  }

  awaitTasks();
  return (task) =>
    new Promise((resolve) => {
      tasks.push(() => resolve((async () => task())()));
      wake();
    });
}
