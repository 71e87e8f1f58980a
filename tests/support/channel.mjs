import { setImmediate } from "node:timers/promises";

/** A body that the test writes, and that stays open until it is told otherwise. */
export function channel(...first) {
  let controller;
  const state = {
    isCancelled: false,
    send: (text) => controller.enqueue(Buffer.from(text)),
    close: () => controller.close(),
    fail: (error) => controller.error(error),
  };
  state.body = new ReadableStream({
    start(given) {
      controller = given;
    },
    cancel() {
      state.isCancelled = true;
    },
  });
  first.forEach(state.send);
  return state;
}

/** Lets all promises that can settle do so. */
export const settle = () => setImmediate();

export const activeTimers = () =>
  process.getActiveResourcesInfo().filter((name) => name === "Timeout").length;

/** Puts `setTimeout` under the test's control. The function returned moves time on. */
export function fakeTime(t) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  return async (ms) => {
    await settle();
    t.mock.timers.tick(ms);
    await settle();
  };
}
