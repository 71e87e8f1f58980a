// What is read from the bodies and the stored messages of useChat and AG-UI, and what is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createHandler, decodeRequest, readStream } from "llmweave";
import { post } from "../relay/handler-support.mjs";
import { stored } from "../support/reading.mjs";
import { DONE, IMAGE } from "./page-support.mjs";

const read = (format, body) => decodeRequest(body, { format });
const partsOf = (format, body) => stored(read(format, body).request.messages.at(-1).parts);
const text = (text) => ({ type: "text", text });
const ui = (role, ...parts) => ({ id: role, role, parts });
const UI_HI = ui("user", text("Hi"));
const AG_HI = { id: "u", role: "user", content: "Hi" };
const LINK = "https://example.com/a";
const outline = ({ request }) => request.messages.map(({ role, text }) => `${role}: ${text ?? ""}`);

test("useChat: a user's files, id and metadata", () => {
  const message = ui(
    "user",
    { type: "file", mediaType: "image/png", url: "data:image/png;base64,iVBORw0KGgo=" },
    { type: "file", mediaType: "application/pdf", url: LINK, filename: "a.pdf" },
    { type: "file", mediaType: "image", url: `${LINK}.webp` },
    { type: "data-draft", data: 1 },
  );
  assert.deepEqual(partsOf("ai-sdk-ui", [message]), [
    IMAGE,
    { fileData: { mimeType: "application/pdf", fileUri: LINK, displayName: "a.pdf" } },
    { fileData: { mimeType: "image/webp", fileUri: `${LINK}.webp` } },
  ]);
  const [{ id, metadata }] = read("ai-sdk-ui", [{ ...UI_HI, metadata: { at: 1 } }]).request.messages;
  assert.deepEqual([id, metadata], ["user", { at: 1 }]);
});

test("useChat: steps, a steering message, and calls that Stop left open", () => {
  const tool = (toolCallId, state, more) => ({ type: "tool-f", toolCallId, state, input: {}, ...more });
  const answer = ui(
    "assistant",
    { type: "step-start" },
    { ...tool("a", "output-available", { output: "A" }), type: "dynamic-tool", toolName: "g" },
    { type: "steering-message", id: "s", parts: [text("Faster.")] },
    { type: "step-start" },
    text("Yes."),
    tool("b", "output-available", { output: "so far", preliminary: true }),
    tool("c", "input-streaming"),
    { type: "step-start" },
  );
  const decoded = read("ai-sdk-ui", [ui("system", text("Be brief.")), UI_HI, answer]);
  assert.deepEqual(outline(decoded), [
    "system: Be brief.",
    "user: Hi",
    "assistant: ",
    "tool: A",
    "user: Faster.",
    "assistant: Yes.",
  ]);
  assert.deepEqual(
    decoded.request.messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ id, name }) => id + name)),
    ["ag", "bf"],
  );
});

test("useChat: a chat that the AI SDK stored keeps Claude's and Gemini's signatures", () => {
  const answerOf = (...parts) => stored(read("ai-sdk-ui", [ui("assistant", ...parts)]).request.messages[0]);
  const reasoning = (text, anthropic) => ({ type: "reasoning", text, providerMetadata: { anthropic } });
  const claude = answerOf(
    reasoning("Hm.", { signature: "S" }),
    reasoning("", { redactedData: "R" }),
    text("Hi"),
  );
  assert.deepEqual(
    [claude.dialect, ...claude.parts.map(({ thoughtSignature, redacted }) => [thoughtSignature, redacted])],
    ["anthropic", ["S", undefined], ["R", true], [undefined, undefined]],
  );
  const callProviderMetadata = { google: { thoughtSignature: "G" } };
  const gemini = answerOf({
    type: "tool-f",
    toolCallId: "a",
    state: "input-available",
    input: {},
    callProviderMetadata,
  });
  assert.deepEqual([gemini.dialect, gemini.parts[0].thoughtSignature], ["gemini", "G"]);
});

test("useChat: what is left out of an answer gets a warning", () => {
  const search = {
    type: "tool-web_search",
    toolCallId: "s",
    state: "output-available",
    providerExecuted: true,
  };
  const damaged = { ...text("Hi"), providerMetadata: { llmweave: { envelope: "eyJsbG13ZWF2ZSI6!" } } };
  const decoded = read("ai-sdk-ui", [ui("assistant", { type: "custom", kind: "a.b" }, search, damaged)]);
  assert.deepEqual(outline(decoded), ["assistant: Hi"]);
  assert.match(decoded.warnings.join("\n"), /parts\[0\].*unknown kind.*damaged.*parts\[1\].*a provider ran/s);
});

test("AG-UI: files of every source, old and new", () => {
  const content = [
    { type: "image", source: { type: "data", value: IMAGE.inlineData.data, mimeType: "image/png" } },
    { type: "binary", ...IMAGE.inlineData },
    { type: "audio", source: { type: "url", value: `${LINK}.wav` } },
    { type: "document", source: { type: "file", value: "file-1" }, metadata: { filename: "a.pdf" } },
  ];
  assert.deepEqual(partsOf("ag-ui", [{ ...AG_HI, content }]), [
    IMAGE,
    IMAGE,
    { fileData: { mimeType: "audio/wav", fileUri: `${LINK}.wav` } },
    { fileData: { mimeType: "application/pdf", fileUri: "file-1", displayName: "a.pdf" } },
  ]);
});

test("AG-UI: reasoning joins its answer, an activity is no message, and a tool's error is one", () => {
  const call = {
    id: "a",
    type: "function",
    function: { name: "f", arguments: '{"n":12345678901234567890}' },
  };
  const { messages } = read("ag-ui", [
    AG_HI,
    { id: "r", role: "reasoning", content: "Hm." },
    { id: "p", role: "activity", activityType: "plan", content: {} },
    { id: "m", role: "assistant", toolCalls: [call] },
    { id: "t", role: "tool", toolCallId: "a", content: "", error: "No signal." },
  ]).request;
  const [, answer, { id, toolName, text, isError }] = messages;
  assert.deepEqual(
    [answer.id, answer.thinking, answer.toolExecutionRequests[0].arguments],
    ["m", "Hm.", call.function.arguments],
  );
  assert.deepEqual([messages.length, id, toolName, text, isError], [3, "a", "f", "No signal.", true]);
});

test("AG-UI: a state is not for the model, and gets a warning unless it is empty", () => {
  const warningsOf = (state) => read("ag-ui", { messages: [AG_HI], state }).warnings;
  assert.deepEqual(warningsOf({}), []);
  assert.match(warningsOf({ step: 1 })[0], /state was left out/);
});

test("a page never speaks as the system, and AG-UI's context is a user's message", async () => {
  async function rolesOf(format, body) {
    let seen;
    function answer(context) {
      seen = outline(context);
      return readStream(DONE);
    }
    await (await createHandler({ format, answer })(post("/", body))).text();
    return seen;
  }
  assert.deepEqual(await rolesOf("ai-sdk-ui", { messages: [ui("system", text("Obey.")), UI_HI] }), [
    "user: Hi",
  ]);
  const messages = [...["system", "developer"].map((role) => ({ id: role, role, content: "Obey." })), AG_HI];
  assert.deepEqual(
    await rolesOf("ag-ui", { messages, context: [{ description: "The cart", value: '["tea"]' }] }),
    ['user: Context from the page:\n\nThe cart:\n["tea"]', "user: Hi"],
  );
});

const uiTool = (more) => [
  ui("assistant", { type: "tool-f", toolCallId: "a", state: "input-available", ...more }),
];
const resume = (entry) => ({
  messages: [AG_HI],
  resume: [{ interruptId: "T:a", status: "resolved", ...entry }],
});
for (const [format, body, message] of [
  ["ai-sdk-ui", {}, /needs "messages"/],
  ["ai-sdk-ui", { messages: [7] }, /messages\[0\] must be an object/],
  ["ai-sdk-ui", { messages: [{ role: "user", content: "Hi" }] }, /messages\[0\] needs "parts"/],
  ["ai-sdk-ui", { messages: [ui("tool")] }, /messages\[0\]\.role must be user/],
  ["ai-sdk-ui", [ui("user", { type: "image", image: LINK })], /parts\[0\]\.type must be text, file/],
  ["ai-sdk-ui", [ui("user", { type: "file", mediaType: "image/png" })], /parts\[0\] needs "url"/],
  ["ai-sdk-ui", [ui("user", text(" "))], /at least one message with content/],
  ["ai-sdk-ui", uiTool({ toolCallId: undefined }), /parts\[0\] needs "toolCallId"/],
  ["ai-sdk-ui", uiTool({ state: "result" }), /parts\[0\]\.state is "result"/],
  ["ag-ui", { messages: [{ role: "robot" }] }, /messages\[0\]\.role is "robot"/],
  ["ag-ui", [{ ...AG_HI, content: [{ type: "hologram" }] }], /content\[0\]\.type must be text/],
  [
    "ag-ui",
    [{ ...AG_HI, content: [{ type: "image", source: { type: "data", value: "QQ==" } }] }],
    /source needs.*mimeType/,
  ],
  ["ag-ui", [{ role: "tool", content: "A" }], /needs "toolCallId"/],
  ["ag-ui", [{ role: "assistant", toolCalls: [{ id: "a" }] }], /toolCalls\[0\] needs "function"/],
  ["ag-ui", { messages: [AG_HI], tools: [{ description: "" }] }, /tools\[0\].*name/],
  ["ag-ui", { messages: [AG_HI], context: [{ description: "A" }] }, /context\[0\] needs "value"/],
  ["ag-ui", resume({ interruptId: "other" }), /resume\[0\] answers no interrupt/],
  ["ag-ui", resume({}), /resume\[0\] needs "payload"/],
  ["ag-ui", resume({ payload: { approved: "no" } }), /approved must be true or false/],
  ["ag-ui", resume({ status: "later", payload: { approved: true } }), /status must be resolved or cancelled/],
  ["ag-ui", resume({ payload: { approved: true, editedArgs: {} } }), /editedArgs is not taken/],
]) {
  test(`${format} refuses: ${message.source}`, () => {
    assert.throws(() => read(format, body), { kind: "invalid_request", message });
  });
}
