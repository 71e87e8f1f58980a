// The AI SDK on a llmweave model, with a handler as its `fetch`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import { createHandler } from "llmweave";
import { z } from "zod";
import { gemini, sse } from "../support/wire.mjs";
import { API_FORMATS, modelOn } from "./handler-support.mjs";

const CALL = { functionCall: { name: "weather", args: { city: "Oslo" } }, thoughtSignature: "U0lHTkVE" };

const PROVIDERS = {
  anthropic: (settings) => createAnthropic(settings)("claude-sonnet-4-5"),
  "openai-responses": (settings) => createOpenAI(settings).responses("gpt-5"),
  "openai-chat": (settings) => createOpenAI(settings).chat("gpt-5"),
};

function aiModel(format, respond) {
  const model = modelOn(respond, { dialect: "gemini" });
  const handler = createHandler({ format: API_FORMATS, answer: ({ request }) => model(request) });
  return PROVIDERS[format]({ apiKey: "unused", fetch: (url, init) => handler(new Request(url, init)) });
}

for (const format of Object.keys(PROVIDERS)) {
  for (const ask of [generateText, streamText]) {
    test(`${format}: ${ask.name} runs a tool`, async () => {
      const sent = [];
      const model = aiModel(format, (_, { body }) => {
        const isFirst = sent.push(JSON.parse(Buffer.from(body))) === 1;
        return new Response(sse(gemini([isFirst ? CALL : { text: "It snows." }], "STOP")));
      });
      const weather = tool({
        inputSchema: z.object({ city: z.string() }),
        execute: ({ city }) => `Snow in ${city}`,
      });
      const providerOptions = { openai: { store: false } };
      const result = await ask({
        model,
        prompt: "Hi",
        tools: { weather },
        stopWhen: stepCountIs(2),
        providerOptions,
      });
      assert.equal(await result.text, "It snows.");
      const [, said, results] = sent[1].contents;
      assert.match(JSON.stringify(results), /Snow in Oslo/);
      // Its Chat provider sends back no field that could hold a signature.
      if (format !== "openai-chat") assert.equal(said.parts.at(-1).thoughtSignature, CALL.thoughtSignature);
    });
  }

  test(`${format}: a rate limit is retried`, async () => {
    let attempts = 0;
    const busy = () => Response.json({}, { status: 429, headers: { "retry-after-ms": "1" } });
    const model = aiModel(format, () =>
      attempts++ ? new Response(sse(gemini([{ text: "Ash." }], "STOP"))) : busy(),
    );
    assert.deepEqual([(await generateText({ model, prompt: "Hi" })).text, attempts], ["Ash.", 2]);
  });
}
