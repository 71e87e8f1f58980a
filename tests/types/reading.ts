// Only compiled, by reading.test.mjs.
import { createReadStream } from "node:fs";
import type { IncomingMessage } from "node:http";
import { Readable } from "node:stream";
import type Anthropic from "@anthropic-ai/sdk";
import type {
  Content,
  GenerateContentResponse,
  GenerateContentResponseUsageMetadata,
  GoogleGenAI,
  GroundingMetadata,
} from "@google/genai";
import { type } from "arktype";
import {
  aggregate,
  createParser,
  LlmError,
  type LlmErrorKind,
  LlmResponse,
  parseResponse,
  readStream,
} from "llmweave";
import type OpenAI from "openai";
import * as v from "valibot";
import { z } from "zod";
import { exactly } from "./exactly.js";

declare const response: LlmResponse;
response.content satisfies Content | undefined;
response.groundingMetadata satisfies GroundingMetadata | undefined;
response.usageMetadata satisfies GenerateContentResponseUsageMetadata | undefined;

declare const generated: GenerateContentResponse;
declare const content: Content;
declare const groundingMetadata: GroundingMetadata;
declare const usageMetadata: GenerateContentResponseUsageMetadata;
LlmResponse.create(generated);
new LlmResponse({ content, groundingMetadata, usageMetadata, error: new Error() });
response.text = "writable";

type Trip = { city: string; days: number };
const zod = z.object({ city: z.string(), days: z.string().transform(Number) });
exactly<Trip | undefined>()((await readStream("", { schema: zod }).final()).object);
exactly<Trip | undefined>()(
  parseResponse("", { schema: v.object({ city: v.string(), days: v.number() }) }).object,
);
exactly<Trip | undefined>()(
  createParser({ schema: type({ city: "string", days: "number" }) }).snapshot().object,
);
exactly<Trip | undefined>()(aggregate(createParser({ schema: zod }).end()).object);
exactly<unknown>()(parseResponse("", { partialJson: true }).object);

declare const openai: OpenAI;
declare const anthropic: Anthropic;
declare const google: GoogleGenAI;
declare const incoming: IncomingMessage;
const ask = { model: "m", max_tokens: 1, messages: [] };
readStream(fetch(""));
readStream(({ attempt, lastEventId, signal }) => fetch(`${attempt}${lastEventId}`, { signal }), {
  retries: 2,
});
readStream(new ReadableStream<Uint8Array>());
readStream(new ReadableStream<string>());
readStream(Readable.toWeb(incoming));
readStream(new Blob([]));
readStream(Buffer.from(""));
readStream(new ArrayBuffer(0));
readStream(["", new Uint8Array(), { type: "ping" }]);
readStream(createReadStream(""));
readStream(incoming, { status: incoming.statusCode, headers: incoming.headers });
readStream("", { headers: new Headers(), signal: AbortSignal.timeout(1) });
readStream(readStream(""));
readStream(openai.chat.completions.create({ ...ask, stream: true }));
readStream(openai.responses.stream({ model: "m", input: "" }));
readStream(anthropic.messages.create({ ...ask, stream: true }));
readStream(anthropic.messages.stream(ask));
readStream(google.models.generateContentStream({ model: "m", contents: "" }));
parseResponse(await anthropic.messages.create(ask));

// @ts-expect-error: a parsed body is for parseResponse.
readStream({ choices: [] });
// @ts-expect-error: no such dialect.
readStream("", { dialect: "openai" });
// @ts-expect-error: a JSON Schema is no Standard Schema.
readStream("", { schema: { type: "object" } });

try {
  for await (const chunk of readStream("")) exactly<string | undefined>()(chunk.text);
} catch (error) {
  if (error instanceof LlmError) exactly<LlmErrorKind>()(error.kind);
}
