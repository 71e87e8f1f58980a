// Only compiled, by reading.test.mjs.
import {
  encodeRequest,
  type LlmResponse,
  parseResponse,
  readStream,
  ToolSpecification,
  toResponse,
} from "llmweave";
import { z } from "zod";

const tools = [
  { name: "forecast", parameters: z.object({ days: z.int() }) } as const,
  new ToolSpecification({ name: "clock", parameters: z.object({ zone: z.string() }) }),
];

const stream = readStream("", { tools, toolTags: tools });
const answer = await stream.final();
for (const call of [...(answer.toolCalls ?? []), ...(parseResponse("", { tools }).toolCalls ?? [])]) {
  if (call.invalid) continue;
  if (call.name === "forecast") call.args.days satisfies number;
  else call.args.zone satisfies string;
  // @ts-expect-error: there is no such tool.
  call.name === "shell";
}

answer satisfies LlmResponse;
toResponse(stream);
encodeRequest({ modelName: "m", messages: [answer], toolSpecifications: tools }, { dialect: "anthropic" });
