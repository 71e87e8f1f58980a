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

const SENTENCES = {
  authentication: "The model's provider did not accept the server's key.",
  permission: "The model's provider does not allow this request.",
  not_found: "The model, or something that the request names, was not found.",
  invalid_request: "The model's provider refused the request as invalid.",
  context_length: "The conversation is too long for the model.",
  content_filter: "A content filter blocked the request.",
  rate_limit: "There are too many requests right now. Try again shortly.",
  quota: "The allowance for this model has been used up.",
  overloaded: "The model is overloaded. Try again shortly.",
  timeout: "The model took too long to answer.",
  server: "The model's provider had an internal error.",
  network: "The connection to the model's provider failed.",
  truncated: "The answer was cut off before its end.",
  malformed: "The model's answer was not in the expected form.",
  limit: "The answer went past a limit of this server.",
  unknown: "The server failed; the details stay there.",
};

/** What a client is told of an error that the application did not make. */
export const publicMessage = ({ kind }) => SENTENCES[kind];
