// One tool loop for every provider:
//   API_KEY=... node examples/tool-loop.mjs anthropic https://api.anthropic.com claude-sonnet-4-5
import { encodeRequest, readStream, ToolExecutionResultMessage, UserMessage } from "llmweave";

const [name, baseUrl, modelName, question = "What time is it in Tokyo?"] = process.argv.slice(2);
if (!modelName) {
  console.error("Usage: API_KEY=... node tool-loop.mjs DIALECT BASE_URL MODEL [QUESTION]");
  process.exit(2);
}
const dialect = /** @type {import("llmweave").RequestDialect} */ (name);
const key = process.env.API_KEY ?? "";
/** @type {Record<string, Record<string, string>>} */
const keyHeaders = {
  anthropic: { "x-api-key": key },
  gemini: { "x-goog-api-key": key },
  "gemini-interactions": { "x-goog-api-key": key },
};
const credentials = keyHeaders[dialect] ?? { authorization: `Bearer ${key}` };

const MAX_TURNS = 10;
const clock = {
  name: "get_time",
  description: "The current time in an IANA time zone, such as Europe/Lisbon.",
  parameters: { type: "object", properties: { zone: { type: "string" } }, required: ["zone"] },
};

/** A failure goes to the model, which can try again. @param {import("llmweave").ToolCall} call */
function run({ id, name, args, invalid }) {
  try {
    if (invalid || name !== clock.name || typeof args?.zone !== "string")
      throw new Error("Call get_time with a zone.");
    const text = new Date().toLocaleString("en", { timeZone: args.zone });
    return new ToolExecutionResultMessage({ id, toolName: name, text });
  } catch (error) {
    return new ToolExecutionResultMessage({ id, toolName: name, text: String(error), isError: true });
  }
}

/** @type {import("llmweave").ChatMessageInput[]} */
const messages = [new UserMessage(question)];
for (let turn = 1; ; turn++) {
  const request = { modelName, messages, toolSpecifications: [clock] };
  const { path, headers, body, warnings } = encodeRequest(request, { dialect, stream: true });
  for (const warning of warnings) console.warn(warning);
  const stream = readStream(
    fetch(baseUrl + path, { method: "POST", headers: { ...headers, ...credentials }, body }),
  );
  // Control characters would let the model command the terminal.
  for await (const { text = "" } of stream) process.stdout.write(text.replace(/[^\P{Cc}\n\t]/gu, ""));
  const answer = await stream.final();
  if (answer.text) console.log();
  if (answer.finishKind !== "TOOL_EXECUTION" && !answer.needsContinuation) break;
  if (turn === MAX_TURNS) throw new Error(`No answer after ${MAX_TURNS} turns.`);
  messages.push(answer, ...(answer.toolCalls ?? []).map(run));
}
