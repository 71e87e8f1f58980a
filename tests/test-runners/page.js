// More of what an app's tests do. manual.test.mjs runs it under each runner.
import { createModel, readStream, toResponse } from "llmweave";
import { createChat, LlmError } from "llmweave/client";

const delta = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;
const END = 'data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\ndata: [DONE]\n\n';

test("a page shows what a fake provider says", async () => {
  const fetch = async () => new Response(delta("Grüße, ") + delta("🌍") + END);
  const model = createModel({ dialect: "openai-chat", modelName: "m", apiKey: "k", fetch });
  const chat = createChat({ request: ({ messages }) => toResponse(model({ messages })) });
  const file = { inlineData: { mimeType: "image/png", data: new Uint8Array([1, 2, 3]) } };
  const { status, messages } = await chat.send(["Hi", file]);
  expect([status, messages[1].text]).toEqual(["ready", "Grüße, 🌍"]);
});

test("a page shows a fake server's refusal", async () => {
  const request = () => Response.json({ error: { message: "Out of date." } }, { status: 409 });
  const { error } = await createChat({ request }).send("Hi");
  expect(error).toBeInstanceOf(LlmError);
  expect([error.message, error.retryable]).toEqual(["Out of date.", false]);
});

test("a page stops an answer that is arriving", async () => {
  const body = new ReadableStream({ start: (controller) => controller.enqueue(delta("Half")) });
  const chat = createChat({ request: () => toResponse(readStream(body)) });
  chat.subscribe(({ status }) => status === "streaming" && chat.stop());
  const { status, messages } = await chat.send("Hi");
  expect([status, messages[1].text]).toEqual(["stopped", "Half"]);
});
