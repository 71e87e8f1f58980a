// What each family of models takes (core/src/request/models.c).
import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, call, encode, result, thought, user } from "./support.mjs";

const toolSpecifications = [{ name: "f" }];

test("Claude gets only the sampling that its version takes", () => {
  const sampling = (modelName, more) => {
    const { body } = encode("anthropic", { modelName, temperature: 0.5, topP: 0.9, ...more });
    return [body.temperature, body.top_p];
  };
  assert.deepEqual(sampling("claude-3-5-haiku-20241022"), [0.5, 0.9]);
  assert.deepEqual(sampling("claude-sonnet-4-20250514"), [0.5, 0.9]);
  assert.deepEqual(sampling("claude-sonnet-4-5"), [0.5, undefined]);
  assert.deepEqual(sampling("claude-sonnet-4-5", { reasoning: { effort: "low" } }), [undefined, undefined]);
  for (const name of ["claude-opus-4-7", "claude-sonnet-5", "claude-opus-12", "claude-latest"])
    assert.deepEqual(sampling(name), [undefined, undefined], name);
});

test("Claude gets a budget or an effort, whichever its version takes", () => {
  const thinking = (modelName, reasoning) => {
    const { body } = encode("anthropic", { modelName, reasoning });
    return [body.thinking, body.output_config?.effort];
  };
  assert.deepEqual(thinking("claude-haiku-4-5", { effort: "low" }), [
    { type: "enabled", budget_tokens: 2048 },
    undefined,
  ]);
  assert.deepEqual(thinking("claude-opus-5", { budgetTokens: 2000 }), [{ type: "adaptive" }, "low"]);
  assert.deepEqual(thinking("claude-opus-4-6", { effort: "xhigh" }), [{ type: "adaptive" }, "high"]);
  assert.deepEqual(thinking("claude-sonnet-5", { effort: "none" }), [{ type: "disabled" }, undefined]);
  assert.deepEqual(thinking("claude-opus-5-5", { effort: "none" }), [undefined, "low"]);
  const { body } = encode("bedrock", {
    modelName: "us.anthropic.claude-opus-5-v1:0",
    reasoning: { effort: "low" },
  });
  assert.deepEqual(body.additionalModelRequestFields, { thinking: { type: "adaptive" } });
});

test("Claude is not forced to call a tool where it refuses that", () => {
  const choice = (modelName, more) =>
    encode("anthropic", { modelName, toolSpecifications, toolChoice: "REQUIRED", ...more }).body.tool_choice;
  assert.deepEqual(choice("claude-sonnet-4-5"), { type: "any" });
  assert.equal(choice("claude-sonnet-4-5", { reasoning: { budgetTokens: 2000 } }), undefined);
  assert.equal(choice("claude-sonnet-5-5"), undefined);
});

test("a Claude that takes no prefill is asked to go on", () => {
  const lastRole = (modelName) =>
    encode("anthropic", { modelName, messages: [user, answer("anthropic", { text: "A" })] }).body.messages.at(
      -1,
    ).role;
  assert.deepEqual(["claude-haiku-4-5", "claude-opus-4-6"].map(lastRole), ["assistant", "user"]);
});

test("a late system message keeps its role for a Claude that has one", () => {
  const messages = [user, answer("anthropic", { text: "A" }), user, { role: "system", text: "Late" }];
  const lastRole = (modelName) => encode("anthropic", { modelName, messages }).body.messages.at(-1).role;
  assert.deepEqual(["claude-opus-4-7", "claude-opus-4-8"].map(lastRole), ["user", "system"]);
});

test("Gemini gets a budget or a level, whichever its version takes", () => {
  for (const [modelName, effort, expected] of [
    ["gemini-2.5-flash", "none", { thinkingBudget: 0 }],
    ["gemini-2.5-pro", "none", { thinkingBudget: 128 }],
    ["gemini-2.5-pro", "low", { thinkingBudget: 2048 }],
    ["gemini-3-flash-preview", "none", { thinkingLevel: "MINIMAL" }],
    ["gemini-3.1-pro-preview", "minimal", { thinkingLevel: "LOW" }],
    ["gemini-9-flash", "none", { thinkingLevel: "LOW" }],
  ]) {
    const { body } = encode("gemini", { modelName, reasoning: { effort } });
    assert.deepEqual(body.generationConfig.thinkingConfig, expected, modelName);
  }
});

test("a GPT gets the nearest effort that it has", () => {
  for (const [modelName, effort, expected] of [
    ["gpt-4o", "low", undefined],
    ["o3-mini", "none", "low"],
    ["gpt-5", "none", "minimal"],
    ["gpt-5-pro", "low", "high"],
    ["gpt-5.1", "minimal", "low"],
    ["gpt-5.1", "xhigh", "high"],
    ["gpt-5.5", "max", "xhigh"],
    ["gpt-6-luna", "none", "none"],
    ["gpt-6.2-sol", "none", "low"],
    ["gpt-9", "max", "max"],
    ["gpt-oss-20b", "low", "low"],
  ]) {
    const { body } = encode("openai-responses", { modelName, reasoning: { effort } });
    assert.equal(body.reasoning?.effort, expected, `${modelName} ${effort}`);
  }
});

test("a GPT that thinks gets no temperature, and no stop sequences", () => {
  const sent = (modelName, effort) => {
    const { body } = encode("openai-chat", {
      modelName,
      temperature: 0,
      stopSequences: ["END"],
      reasoning: effort && { effort },
    });
    return [body.temperature, body.stop];
  };
  for (const name of ["gpt-4.1", "gpt-35-turbo", "gpt-oss-20b"]) assert.deepEqual(sent(name), [0, ["END"]]);
  assert.deepEqual(sent("gpt-5.2"), [0, undefined]);
  assert.deepEqual(sent("gpt-6-luna", "none"), [0, undefined]);
  for (const name of ["gpt-5", "gpt-5.5", "gpt-6.2-sol"])
    assert.deepEqual(sent(name), [undefined, undefined]);
});

test("in Chat, a GPT that refuses tools while it thinks is told not to think", () => {
  const request = { modelName: "gpt-5.5", toolSpecifications, reasoning: { effort: "high" } };
  const { body, warnings } = encode("openai-chat", request);
  assert.equal(body.reasoning_effort, "none");
  assert.match(warnings.join(), /use openai-responses/);
  assert.equal(encode("openai-responses", request).body.reasoning.effort, "high");
  assert.equal(encode("openai-chat openrouter", request).body.reasoning.effort, "high");
});

test("a limit above the model's own is lowered", () => {
  assert.equal(
    encode("openai-chat", { modelName: "gpt-4o", maxOutputTokens: 32000 }).body.max_completion_tokens,
    16384,
  );
  const request = { modelName: "claude-opus-4-1", maxOutputTokens: 64000 };
  assert.equal(encode("anthropic", request).body.max_tokens, 32000);
});

test("a signature does not go to another maker's model", () => {
  const signed = {
    ...answer("bedrock", thought("Hm", { thoughtSignature: "SIG" }), call("c")),
    model: "anthropic.claude-sonnet-4-5",
  };
  const sends = (modelName) =>
    encode("bedrock", { modelName, toolSpecifications, messages: [user, signed, result("c")] }).json.includes(
      "SIG",
    );
  assert.deepEqual(["anthropic.claude-opus-5", "meta.llama4", "amazon.nova-pro"].map(sends), [
    true,
    false,
    false,
  ]);
});

test("Claude's temperature is at most 1", () => {
  const sent = (temperature) => encode("anthropic", { modelName: "claude-haiku-4-5", temperature });
  assert.deepEqual(
    [1.5, 1, 2.5e-7].map((given) => sent(given).body.temperature),
    [1, 1, 2.5e-7],
  );
  assert.match(sent(1.5).warnings.join(), /"temperature" was lowered/);
});

test("stop sequences go only to OpenAI's models that take them, and the warning blames the model", () => {
  const sent = (modelName) => encode("openai-chat", { modelName, stopSequences: ["a"] });
  for (const name of ["o1", "o3-mini", "gpt-audio"]) assert.deepEqual(sent(name).body.stop, ["a"]);
  for (const name of ["o3", "o4-mini", "gpt-5"])
    assert.deepEqual(sent(name).warnings, ['"stopSequences" was left out: the model refuses it.']);
});

test("the o-series is OpenAI's, although its names do not say so", () => {
  const reasoning = thought("", {
    providerKey: "reasoning_details",
    redacted: true,
    thoughtSignature: "SIG",
  });
  function sends(model, modelName) {
    const messages = [user, { ...answer("openai-chat", reasoning, { text: "A" }), model }, user];
    return encode("openai-chat openrouter", { modelName, messages }).json.includes("SIG");
  }
  for (const model of ["o3", "openai/o4-mini"])
    assert.deepEqual([sends(model, "openai/gpt-5"), sends(model, "anthropic/claude-opus-5")], [true, false]);
});
