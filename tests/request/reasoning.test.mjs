import assert from "node:assert/strict";
import { test } from "node:test";
import { encode } from "./support.mjs";

const claude = (type, budget_tokens) => ({ thinking: { type, ...(budget_tokens && { budget_tokens }) } });
const gemini = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });
const none = { effort: "none" };
const budget = { budgetTokens: 3000 };
const both = { effort: "high", ...budget };

/** Server, `reasoning`, what it adds to the body, how many warnings it gets, and the model. */
const CASES = [
  ["openai-chat", none, { reasoning_effort: "none" }, 0],
  ["openai-chat", { budgetTokens: 0 }, { reasoning_effort: "none" }, 0],
  ["openai-chat", both, { reasoning_effort: "high" }, 1],
  ["openai-responses", { effort: "max" }, { reasoning: { effort: "max" } }, 0],
  ["openai-responses", budget, {}, 1],
  ["anthropic", {}, {}, 0],
  ["anthropic", none, claude("disabled"), 0],
  ["anthropic", { ...none, ...budget }, claude("disabled"), 1],
  ["anthropic", budget, { max_tokens: 7096, ...claude("enabled", 3000) }, 0],
  ["anthropic", { budgetTokens: 5 }, { max_tokens: 5120, ...claude("enabled", 1024) }, 1],
  [
    "anthropic",
    { effort: "minimal" },
    { max_tokens: 20480, ...claude("adaptive"), output_config: { effort: "low" } },
    1,
  ],
  [
    "anthropic",
    { effort: "medium" },
    { max_tokens: 12288, ...claude("enabled", 8192) },
    0,
    "claude-haiku-4-5",
  ],
  ["gemini", none, gemini({ thinkingBudget: 0 }), 0],
  ["gemini", both, gemini({ thinkingBudget: 3000 }), 1],
  ["gemini", { effort: "max" }, gemini({ thinkingLevel: "HIGH" }), 1],
  ["gemini", { effort: "low" }, gemini({ thinkingBudget: 2048 }), 0, "models/gemini-2.5-pro"],
  ["gemini-interactions", none, { generation_config: { thinking_level: "minimal" } }, 1],
  [
    "bedrock",
    budget,
    { inferenceConfig: { maxTokens: 7096 }, additionalModelRequestFields: claude("enabled", 3000) },
    0,
    "us.anthropic.claude-opus-4-6-v1",
  ],
  ["bedrock", both, { outputConfig: { effort: "high" } }, 1, "openai.gpt-oss-120b-1:0"],
  ["ollama", none, { think: false }, 0],
  ["ollama", budget, { think: true }, 1],
  ["ollama", { effort: "xhigh" }, { think: "high" }, 1],
  ["cohere", none, { thinking: { type: "disabled" } }, 0],
  ["openai-chat deepseek", none, { thinking: { type: "disabled" } }, 0],
  ["openai-chat deepseek", { effort: "max" }, { thinking: { type: "enabled" }, reasoning_effort: "max" }, 0],
  ["openai-chat openrouter", none, { reasoning: { effort: "none" } }, 0],
  ["openai-chat openrouter", both, { reasoning: { max_tokens: 3000 } }, 1],
  ["openai-chat ollama", { effort: "minimal" }, { reasoning_effort: "low" }, 1],
  ["openai-chat llama.cpp", none, { chat_template_kwargs: { enable_thinking: false } }, 0],
  ["openai-responses llama.cpp", none, {}, 1],
  ["openai-chat vllm", both, { reasoning_effort: "high", thinking_token_budget: 3000 }, 0],
];

for (const [server, reasoning, added, warningCount, modelName = "m"] of CASES) {
  test(`${server}, ${modelName}: ${JSON.stringify(reasoning)}`, () => {
    const { body, warnings } = encode(server, { modelName, reasoning });
    assert.deepEqual(body, { ...encode(server, { modelName }).body, ...added });
    assert.equal(warnings.length, warningCount, warnings.join("\n"));
  });
}

test("a limit that the budget would use up is raised by it", () => {
  for (const server of ["anthropic", "bedrock", "gemini", "cohere", "openai-chat openrouter"]) {
    const tight = encode(server, { reasoning: budget, maxOutputTokens: 3000 });
    assert.match(tight.json, /okens":6000\b/, server);
    assert.match(tight.warnings.join(), /raised by the thinking budget, to 6000/);
    assert.match(encode(server, { reasoning: budget, maxOutputTokens: 3001 }).json, /okens":6001\b/, server);
    const roomy = encode(server, { reasoning: budget, maxOutputTokens: 3256 });
    assert.deepEqual([/okens":3256\b/.test(roomy.json), roomy.warnings], [true, []], server);
  }
});

test("an effort that yields to a budget says so", () => {
  assert.deepEqual(encode("gemini", { reasoning: both }).warnings, [
    '"effort" was left out: gemini takes only the budget.',
  ]);
});
