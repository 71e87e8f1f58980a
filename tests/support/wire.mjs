// Short ways to write wire events.
const json = (event) => (typeof event === "string" ? event : JSON.stringify(event));

export const sse = (...events) => events.map((event) => `data: ${json(event)}\n\n`).join("");
export const lines = (...events) => events.map((event) => `${json(event)}\n`).join("");

export const chat = {
  delta: (delta, finish_reason = null, more = {}) => ({
    id: "c1",
    object: "chat.completion.chunk",
    model: "m",
    choices: [{ index: 0, delta, finish_reason }],
    ...more,
  }),
  text: (content) => chat.delta({ content }),
  call: (index, id, name, args) =>
    chat.delta({ tool_calls: [{ index, id, function: { name, arguments: args } }] }),
  usage: (prompt_tokens, completion_tokens) => ({ choices: [], usage: { prompt_tokens, completion_tokens } }),
  /** SSE text, from here on. */
  texts: (...texts) => texts.map((text) => sse(chat.text(text))).join(""),
  end: (reason = "stop") => sse(chat.delta({}, reason), "[DONE]"),
  answer: (...texts) => chat.texts(...texts) + chat.end(),
};

export const claude = {
  start: { type: "message_start", message: { id: "m1", usage: { input_tokens: 12, output_tokens: 1 } } },
  open: (index, content_block) => ({ type: "content_block_start", index, content_block }),
  delta: (index, delta) => ({ type: "content_block_delta", index, delta }),
  text: (index, text) => claude.delta(index, { type: "text_delta", text }),
  input: (index, partial_json) => claude.delta(index, { type: "input_json_delta", partial_json }),
  close: (index) => ({ type: "content_block_stop", index }),
  finish: (stop_reason, usage = { output_tokens: 30 }) => ({
    type: "message_delta",
    delta: { stop_reason },
    usage,
  }),
  stop: { type: "message_stop" },
};

export const gemini = (parts, finishReason, more = {}) => ({
  candidates: [{ content: { role: "model", parts }, finishReason }],
  ...more,
});

export const interaction = {
  created: { event_type: "interaction.created", interaction: { id: "i1", status: "in_progress" } },
  start: (index, step) => ({ event_type: "step.start", index, step }),
  delta: (index, delta) => ({ event_type: "step.delta", index, delta }),
  text: (index, text) => interaction.delta(index, { type: "text", text }),
  call: (index, id, name) => interaction.start(index, { type: "function_call", id, name, arguments: {} }),
  input: (index, json) => interaction.delta(index, { type: "arguments_delta", arguments: json }),
  stop: (index) => ({ event_type: "step.stop", index }),
  end: (status = "completed", more = {}) => ({
    event_type: "interaction.completed",
    interaction: { id: "i1", status, ...more },
  }),
};

export const live = {
  text: (text) => ({ serverContent: { modelTurn: { parts: [{ text }] } } }),
  end: { serverContent: { turnComplete: true } },
};

export const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };

export const ollama = (content, more = {}) => ({ model: "m", message: { content }, done: false, ...more });

export const cohere = {
  text: (text) => ({ type: "content-delta", index: 0, delta: { message: { content: { text } } } }),
};

export const responses = {
  body: (status, output = [], more = {}) => ({ id: "r1", object: "response", status, output, ...more }),
  created: (id = "r1") => ({ type: "response.created", response: { id, object: "response" } }),
  text: (delta, more = {}) => ({ type: "response.output_text.delta", output_index: 0, delta, ...more }),
  end: (status = "completed", ...rest) => ({
    type: `response.${status}`,
    response: responses.body(status, ...rest),
  }),
  message: (text, more = {}) => ({ type: "message", content: [{ type: "output_text", text }], ...more }),
};
