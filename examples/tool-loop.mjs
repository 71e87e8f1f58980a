// One tool loop for every provider:
//   API_KEY=... node examples/tool-loop.mjs anthropic https://api.anthropic.com claude-sonnet-4-5
import { createModel, LlmError, runTools } from "llmweave";

const [dialect, baseUrl, modelName, question = "What time is it in Tokyo?"] = process.argv.slice(2);
if (!modelName) {
  console.error("Usage: API_KEY=... node tool-loop.mjs DIALECT BASE_URL MODEL [QUESTION]");
  process.exit(2);
}

const model = createModel({
  dialect: /** @type {import("llmweave").RequestDialect} */ (dialect),
  baseUrl,
  modelName,
  apiKey: process.env.API_KEY,
  onResponse(_response, { warnings }) {
    for (const warning of warnings) console.warn(warning);
  },
});

const clock = {
  name: "get_time",
  description: "The current time in an IANA time zone, such as Europe/Lisbon.",
  parameters: { type: "object", properties: { zone: { type: "string" } }, required: ["zone"] },
  /** @param {{ zone?: unknown }} args */
  execute({ zone }) {
    try {
      return new Date().toLocaleString("en", { timeZone: String(zone) });
    } catch {
      // The model reads the message of an LlmError, and can try again.
      throw new LlmError("Call get_time with an IANA time zone as zone.");
    }
  },
};

const run = runTools(model, { messages: [{ role: "user", text: question }], tools: [clock] });
for await (const { text = "", turnComplete } of run) {
  // Control characters would let the model command the terminal.
  process.stdout.write(text.replace(/[^\P{Cc}\n\t]/gu, ""));
  if (turnComplete && run.snapshot().text) console.log();
}
