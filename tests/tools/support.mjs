import { encodeRequest, readStream, runTools, toResponse } from "llmweave";
import { createChat } from "llmweave/client";
import { z } from "zod";
import { says } from "../run/support.mjs";
import { stored } from "../support/reading.mjs";
import { chat, sse } from "../support/wire.mjs";

export const messages = [{ role: "user", text: "Hi" }];
export const parameters = z.object({ city: z.string() });
export const DONE = says("Done.");

/** A turn with these calls, each a name or [name, arguments]. Their ids are c0, c1 and so on. */
export function calling(...calls) {
  const deltas = calls.map((call, index) => {
    const [name, args = '{"city":"Oslo"}'] = [call].flat();
    return chat.call(index, `c${index}`, name, args);
  });
  return sse(...deltas, chat.delta({}, "tool_calls"), "[DONE]");
}

/** A model that gives these bodies in turn, and the last again. It validates nothing. */
export function modelOf(...bodies) {
  function model(request) {
    model.requests.push(request);
    return readStream(bodies[model.requests.length - 1] ?? bodies.at(-1));
  }
  model.requests = [];
  return model;
}

/** The messages that a Chat Completions server would get. */
export const wireOf = (request) =>
  JSON.parse(encodeRequest({ modelName: "m", ...request }, { dialect: "openai-chat" }).body).messages;

export const toldIn = (request) =>
  wireOf(request).flatMap(({ role, content }) => (role === "tool" ? content : []));

/** A page, and a server that believes it. */
export function appOf(model, runOptions, chatOptions) {
  const posts = [];
  function post(messages) {
    posts.push(stored(messages));
    return runTools(model, { ...runOptions, messages: posts.at(-1) });
  }
  const chat = createChat({ request: ({ messages }) => toResponse(post(messages)), ...chatOptions });
  return { chat, post, posts };
}

/** Resolves with the first snapshot that passes `test`. */
export const until = (chat, test) =>
  new Promise((resolve) => chat.subscribe((snapshot) => test(snapshot) && resolve(snapshot)));
