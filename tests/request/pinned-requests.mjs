// Requests that between them have every writer write every field that it knows.
import { parseResponse } from "llmweave";
import { fixtures } from "../support/fixtures.mjs";
import { answer, block, call, png, result, thought, user } from "./support.mjs";

const system = { role: "system", text: "Be brief." };
const schema = { type: "object", properties: { a: { type: "string" } }, required: ["a"] };
const tools = [{ name: "f", description: "Finds.", parameters: schema }, { name: "g" }];
const strictTools = tools.map((tool) => ({ ...tool, strict: true }));
const format = (more) => ({ responseFormat: { type: "JSON", jsonSchema: { name: "s", schema }, ...more } });
const inline = (mimeType, more) => ({ inlineData: { mimeType, data: "QUJD", ...more } });
const linked = (mimeType, fileUri) => ({ fileData: { mimeType, fileUri } });
const fields = (json) => ({ providerFields: JSON.stringify(json) });
const custom = (id, json) => call(id, "f", { callKind: "custom", argsText: "ls", ...(json && fields(json)) });
const history = (...messages) => ({ messages: [user, ...messages] });

const FILES = [
  ...["image/png", "audio/wav", "video/mp4", "application/pdf", "text/plain"].map((type) => inline(type)),
  inline("application/pdf", { displayName: "A book.pdf" }),
  ...["image/png", "application/pdf"].flatMap((type) =>
    ["https://example.com/a", "file_1", "s3://bucket/a"].map((uri) => linked(type, uri)),
  ),
];

const SETTINGS = {
  sampling: {
    temperature: 0.5,
    topP: 0.9,
    topK: 40,
    frequencyPenalty: 0.1,
    presencePenalty: 0.2,
    maxOutputTokens: 5000,
    stopSequences: ["END"],
  },
  tools: { toolSpecifications: tools },
  "strict tools": { toolSpecifications: strictTools },
  ...Object.fromEntries(
    ["AUTO", "REQUIRED", "NONE", { name: "f" }].map((toolChoice) => [
      `choice ${toolChoice.name ?? toolChoice}`,
      { toolSpecifications: tools, toolChoice },
    ]),
  ),
  "any JSON": { responseFormat: { type: "JSON" } },
  schema: format(),
  "strict schema": format({ strict: true }),
  ...Object.fromEntries(
    ["none", "minimal", "low", "medium", "max"].map((effort) => [
      `effort ${effort}`,
      { reasoning: { effort } },
    ]),
  ),
  budget: { reasoning: { budgetTokens: 3000 } },
  cache: { cache: "auto", messages: [system, user] },
  "cached result": history(answer(undefined, call("a")), result("a", { cache: true })),
  "two questions": { messages: [system, user, user] },
  "late system message": { messages: [system, user, answer(undefined, { text: "A" }), user, system] },
  "question after a result": history(answer(undefined, call("a")), result("a"), user),
  prefill: history(answer(undefined, { text: "An a " })),
  "seed and serial calls": { seed: 7, parallelToolCalls: false, toolSpecifications: tools },
  "free text and namespaces": {
    modelName: "gpt-5.5",
    toolSpecifications: [
      { name: "f", kind: "custom", grammar: { syntax: "regex", definition: "a+" } },
      { name: "g", namespace: "n", namespaceDescription: "A group." },
    ],
    ...history(
      answer(undefined, custom("a"), call("b", "g", { namespace: "n" })),
      result("a", { text: "", isError: true }),
      result("b"),
    ),
  },
  "named files": history(
    answer(undefined, call("a")),
    result("a", { parts: [inline("application/pdf", { displayName: "A book.pdf" })] }),
    {
      role: "user",
      parts: [
        { fileData: { ...linked("application/pdf", "https://example.com/a").fileData, displayName: "B" } },
      ],
    },
    answer(undefined, { text: "A" }),
    user,
  ),
};

const BUILT_IN = ["computer", "local_shell", "shell", "apply_patch", "tool_search", "other", "custom_tool"];

function contentFor(dialect) {
  const own = (...parts) => answer(dialect, ...parts);
  const signed = { thoughtSignature: "SIG" };
  const builtIn = (more) =>
    history(
      own(...BUILT_IN.map((type) => custom(type, { type: `${type}_call`, caller: { type: "direct" } }))),
      ...BUILT_IN.map((type) => result(type, more)),
    );
  return {
    ...Object.fromEntries(
      FILES.map((part, index) => [
        `file ${index}`,
        { messages: [{ role: "user", parts: ["Read.", part] }, own({ text: "A" }), user] },
      ]),
    ),
    results: history(
      own(call("a"), call("b"), call("c"), call("d")),
      result("a", { isError: true }),
      result("b", { parts: [png, inline("application/pdf")] }),
      result("c", { text: "" }),
    ),
    thinking: history(
      own(
        thought("Hm.", signed),
        thought("", { ...signed, redacted: true }),
        ...["reasoning", "content", "tool_plan", "<think>"].map((providerKey) =>
          thought("So.", { providerKey }),
        ),
        thought("Sum.", {
          providerKey: "reasoning_details",
          ...signed,
          ...fields({ type: "reasoning.summary" }),
        }),
        thought("", { providerKey: "reasoning_details", ...signed, redacted: true }),
        { text: "A", ...signed },
        call("a", "f", { ...signed, ...fields({ toolset_name: "t" }) }),
      ),
      result("a"),
    ),
    refusal: history(own({ refusal: "No." }), user),
    media: history(
      own({ ...png, ...fields({ type: "image_generation_call", id: "i" }) }, { text: "A" }),
      user,
    ),
    "free text": history(own(custom("a")), result("a")),
    "built-in tools": builtIn(),
    "failed built-in tools": builtIn({ isError: true }),
    approvals: history(
      own(...["a", "b"].map((id) => block({ type: "mcp_approval_request", id }))),
      { role: "tool", id: "a", approved: true },
      { role: "tool", id: "b", approved: false, text: "No." },
    ),
  };
}

function* nextRequests() {
  for (const { name, bytes, status, options } of fixtures()) {
    const response = parseResponse(bytes, { status, ...options });
    if (!response.content) continue;
    const results = (response.toolCalls ?? []).map(({ id }) => result(id));
    yield [`after ${name}`, history(response, ...(results.length ? results : [user]))];
  }
}

/** Each [name, request] for a dialect, or for a provider, which changes only some of them. */
export function pinnedRequests(dialect, provider) {
  const { thinking, refusal, ...content } = contentFor(dialect);
  const always = Object.entries({ ...SETTINGS, thinking, refusal });
  return provider ? always : [...always, ...Object.entries(content), ...nextRequests()];
}
