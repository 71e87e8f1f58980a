import { toResponse } from "llmweave";
import { createChat } from "llmweave/client";
import { runOf } from "../run/support.mjs";
import { settle } from "../support/channel.mjs";

export const relayOf = (...steps) => toResponse(runOf(steps));

/** Gives the test a `requestAnimationFrame`. The function returned lets work settle, and draws a frame. */
export function fakeFrames(t) {
  const callbacks = [];
  globalThis.requestAnimationFrame = (callback) => callbacks.push(callback);
  t.after(() => delete globalThis.requestAnimationFrame);
  return async () => {
    await settle();
    for (const callback of callbacks.splice(0)) callback();
    await settle();
  };
}

/** A function that gives `replies` in turn, and keeps each context in `calls`. An error is thrown. */
export function replying(...replies) {
  const reply = async (context) => {
    reply.calls.push(context);
    const next = replies.shift();
    if (next instanceof Error) throw next;
    return next;
  };
  reply.calls = [];
  return reply;
}

/** A chat whose requests get `replies` in turn. */
export function chatWith(replies, options) {
  const request = replying(...replies);
  return { ...createChat({ request, ...options }), requests: request.calls };
}
