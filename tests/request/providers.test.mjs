import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, call, encode, png, result, thought, user } from "./support.mjs";

const chat = (...parts) => answer("openai-chat", ...parts);
const roles = ({ messages, input }) => (messages ?? input).map(({ role, type }) => role ?? type).join(" ");

test("the output limit has the name that the server reads", () => {
  const nameFor = (provider) =>
    Object.keys(encode(`openai-chat ${provider}`, { maxOutputTokens: 5 }).body).filter((key) =>
      key.startsWith("max_"),
    );
  for (const provider of ["azure", "groq"]) assert.deepEqual(nameFor(provider), ["max_completion_tokens"]);
  for (const provider of ["mistral", "deepseek", "openrouter", "ollama", "llama.cpp", "vllm"])
    assert.deepEqual(nameFor(provider), ["max_tokens"]);
});

test("no server is guessed from a model's name", () => {
  const request = {
    maxOutputTokens: 5,
    messages: [user, chat(thought("Hm."), call("call_1")), result("call_1"), user],
  };
  for (const modelName of ["mistral-large", "deepseek-chat", "llama3:8b"])
    assert.deepEqual(encode("openai-chat", { ...request, modelName }).body, {
      ...encode("openai-chat", request).body,
      model: modelName,
    });
});

test("a provider that is unknown, or does not speak the dialect, changes nothing and has a warning", () => {
  for (const server of ["openai-chat nobody", "gemini mistral"]) {
    const { warnings, ...request } = encode(server);
    assert.deepEqual({ ...request, warnings: [] }, encode(server.split(" ")[0]));
    assert.match(warnings.join(), /provider "\w+" was left out/);
  }
});

test("paths", () => {
  const paths = (server) =>
    [false, true].map((stream) => encode(server, { modelName: "m@1" }, { stream }).path);
  assert.deepEqual(paths("openai-chat azure"), Array(2).fill("/openai/v1/chat/completions"));
  assert.deepEqual(paths("openai-responses azure"), Array(2).fill("/openai/v1/responses"));
  assert.deepEqual(paths("openai-chat ollama"), paths("openai-chat"));
  assert.equal(paths("gemini vertex")[1], "/publishers/google/models/m%401:streamGenerateContent?alt=sse");
  assert.deepEqual(
    paths("anthropic vertex").map((path) => path.replace("/publishers/anthropic/models/", "")),
    ["m%401:rawPredict", "m%401:streamRawPredict"],
  );
});

test("Claude on Vertex has its version in the body, and no model", () => {
  const { model: _, ...usual } = encode("anthropic").body;
  assert.deepEqual(encode("anthropic vertex").body, { ...usual, anthropic_version: "vertex-2023-10-16" });
});

test("Mistral: its own ids, an answer between a result and the user, and no unknown member", () => {
  const calls = chat(
    { refusal: "No." },
    call("call_0123456789", "f", { thoughtSignature: "S" }),
    call("abcDEF123"),
  );
  const messages = [
    user,
    calls,
    result("call_0123456789", { parts: [png] }),
    result("abcDEF123"),
    user,
    { role: "assistant", text: "So" },
  ];
  const { body, json } = encode("openai-chat mistral", { messages }, { stream: true });
  assert.equal(roles(body), "user assistant tool tool assistant user assistant");
  assert.match(body.messages[1].tool_calls.map(({ id }) => id).join(" "), /^[a-z\d]{9} abcDEF123$/);
  assert.equal(body.messages[2].tool_call_id, body.messages[1].tool_calls[0].id);
  assert.deepEqual(
    body.messages.map(({ prefix }) => prefix),
    [...Array(6), true],
  );
  assert.doesNotMatch(json, /stream_options|extra_content|refusal/);
});

test("for a chat template, only the first message is the system's, and roles alternate", () => {
  const said = (role, text) => ({ role, text });
  const messages = [
    said("system", "A"),
    said("system", "a"),
    said("user", "B"),
    said("system", "C"),
    said("user", "D"),
    said("assistant", "E"),
    said("assistant", "F"),
    user,
  ];
  for (const provider of ["mistral", "llama.cpp", "vllm"]) {
    const { body, warnings } = encode(`openai-chat ${provider}`, { messages });
    assert.deepEqual(
      body.messages.map(({ content }) => (content.map ? content.map(({ text }) => text) : content)),
      ["A\n\na", ["B", "<system-message>\nC\n</system-message>", "D"], "E\n\nF", "Hi"],
    );
    assert.match(warnings.join(), /^messages\[3\]: The system message was sent as a user's text/);
  }
});

test("thinking goes back under a key that the server takes", () => {
  const KEYS = ["reasoning_content", "reasoning", "reasoning_details", "content", "<think>"];
  const [usual, short, details, list, tag] = KEYS;
  const none = undefined;
  for (const [provider, expected] of Object.entries({
    mistral: [none, none, none, list, none],
    deepseek: [usual, usual, none, usual, tag],
    groq: [short, short, none, short, tag],
    ollama: [short, short, none, short, tag],
    "llama.cpp": [usual, usual, none, usual, tag],
    vllm: [usual, short, none, usual, tag],
    openrouter: [usual, short, details, usual, tag],
    azure: [usual, short, details, usual, tag],
  })) {
    const sent = KEYS.map((providerKey) => {
      const { body, json, warnings } = encode(`openai-chat ${provider}`, {
        messages: [user, chat(thought("Hm.", { providerKey }), { text: "A" }), user],
      });
      assert.equal(warnings.length, json.includes("Hm.") ? 0 : 1);
      if (json.includes("<think>Hm.")) return tag;
      return KEYS.find((key) => JSON.stringify(body.messages[1][key])?.includes("Hm."));
    });
    assert.deepEqual(sent, expected, provider);
  }
});

test("a server of many vendors' models takes refusals and signatures back", () => {
  const messages = [user, chat({ refusal: "No." }, call("a", "f", { thoughtSignature: "S" })), result("a")];
  for (const provider of ["azure", "openrouter"])
    assert.deepEqual(
      encode(`openai-chat ${provider}`, { messages }).body,
      encode("openai-chat", { messages }).body,
    );
});

test("topK goes to the Chat servers that read it", () => {
  const sent = (provider) => {
    const { body, warnings } = encode(`openai-chat ${provider}`, { topK: 5 });
    return [body.top_k, warnings.length];
  };
  for (const provider of ["vllm", "llama.cpp", "openrouter"]) assert.deepEqual(sent(provider), [5, 0]);
  for (const provider of ["azure", "mistral", "ollama"]) assert.deepEqual(sent(provider), [undefined, 1]);
});

test("Ollama is not sent the toolChoice that it lacks", () => {
  for (const dialect of ["openai-chat", "openai-responses", "anthropic"]) {
    const { body, warnings } = encode(`${dialect} ollama`, {
      toolSpecifications: [{ name: "f" }],
      toolChoice: "REQUIRED",
    });
    assert.deepEqual([body.tools.length, body.tool_choice, warnings.length], [1, undefined, 1]);
  }
});

test("Vertex takes a model's longer names", () => {
  const path = (modelName) => encode("gemini vertex", { modelName }).path;
  for (const prefix of [
    "models/",
    "google/",
    "publishers/google/models/",
    "projects/p/locations/l/publishers/google/models/",
  ])
    assert.equal(path(`${prefix}g`), "/publishers/google/models/g:generateContent");
  assert.doesNotMatch(path("tunedModels/x"), /v1beta/);
});

test("DeepSeek: another's answer gets an empty reasoning_content, and a schema goes into the prompt", () => {
  const { body, warnings } = encode("openai-chat deepseek", {
    messages: [user, answer("anthropic", call("a")), result("a")],
    responseFormat: { type: "JSON", jsonSchema: { name: "s", schema: { type: "object" } } },
  });
  assert.match(body.messages[0].content, /JSON Schema:\n\{"type":"object"\}$/);
  assert.deepEqual([body.messages[2].reasoning_content, body.response_format], ["", { type: "json_object" }]);
  assert.deepEqual(warnings, ["The schema was put into the system prompt: deepseek cannot enforce it."]);
});

test("local servers take their unsigned thinking back through Anthropic's API", () => {
  const messages = [user, answer("anthropic", thought("Hm."), { text: "A" }), user];
  assert.deepEqual(
    ["", " ollama", " llama.cpp", " vllm"].map((provider) =>
      encode(`anthropic${provider}`, { messages }).json.includes("Hm."),
    ),
    [false, true, true, true],
  );
});
