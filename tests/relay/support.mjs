import { createParser, readStream, toResponse } from "llmweave";

export const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join("");

export const chatEvent = (delta, finish_reason = null, index = 0) => ({
  id: "c1",
  object: "chat.completion.chunk",
  model: "m",
  choices: [{ index, delta, finish_reason }],
});

export const callEvent = (index, id, name, args) =>
  chatEvent({ tool_calls: [{ index, id, function: { name, arguments: args } }] });

const realtimeTurn = (id, delta) => [
  { type: "response.created", response: { id } },
  { type: "response.output_text.delta", item_id: `item_${id}`, delta },
  { type: "response.done", response: { id, status: "completed" } },
];

export const TWO_TURNS = [
  { type: "session.created", session: { model: "m" } },
  ...realtimeTurn("r1", "one"),
  ...realtimeTurn("r2", "two"),
];

/** A server's side of a case, `{ bytes, status, headers, options }`. */
export function relay({ bytes, status, headers, options }, format) {
  const stream = readStream(bytes, { status, headers, ...options, throwOnError: false });
  return { response: toResponse(stream, { format }), stream };
}

/** The chunks of a case, with no relay. */
export function chunksOf({ bytes, status, headers }) {
  const parser = createParser({ status, headers });
  return [...parser.push(bytes), ...parser.end()];
}

export const hasOneTurn = (item) => chunksOf(item).filter((chunk) => !chunk.partial).length === 1;

/** A body that the test writes to, and that notes how it is read. */
export function manualSource() {
  const source = { isCancelled: false };
  source.body = new ReadableStream({
    start(controller) {
      source.send = (...events) => controller.enqueue(sse(...events));
      source.fail = (error) => controller.error(error);
      source.end = () => controller.close();
    },
    cancel() {
      source.isCancelled = true;
    },
  });
  return source;
}

export const plain = (response) => JSON.parse(JSON.stringify(response));

export const isWithheld = (error) =>
  Boolean(error.raw) ||
  [401, 403].includes(error.status) ||
  ["authentication", "permission", "network"].includes(error.kind);

export const publicMessage = (error) =>
  isWithheld(error)
    ? `The request to the provider failed (${error.kind}); the details stay on the server.`
    : error.message;

/** The calls that another client may run. */
export function runnableCalls(response) {
  if (response.error || response.interrupted) return [];
  const cancelled = response.cancelledToolCallIds ?? [];
  return (response.toolCalls ?? []).filter((call) => !call.invalid && !cancelled.includes(call.id));
}
