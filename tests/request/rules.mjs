// What each API refuses in a history, written from the providers' references and apart from the
// encoder. `readHistory` asserts these rules, and gives the history in one form for all dialects.
import assert from "node:assert/strict";

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const list = (content) => (typeof content === "string" ? [{ text: content }] : (content ?? []));

function blockStep(role, block) {
  const { type, toolUse, toolResult, functionCall, functionResponse } = block;
  if (type === "tool_use") return { call: block.id, name: block.name, args: block.input };
  if (type === "tool_result")
    return { result: block.tool_use_id, text: block.content ?? "", isError: block.is_error };
  if (toolUse && !toolUse.type) return { call: toolUse.toolUseId, name: toolUse.name, args: toolUse.input };
  if (toolResult && role === "user")
    return {
      result: toolResult.toolUseId,
      text: toolResult.content[0].text,
      isError: toolResult.status === "error",
    };
  if (functionCall)
    return { call: functionCall.id ?? functionCall.name, name: functionCall.name, args: functionCall.args };
  if (functionResponse) {
    const { output, error } = functionResponse.response;
    return {
      result: functionResponse.id ?? functionResponse.name,
      text: output ?? error,
      isError: error !== undefined,
    };
  }
  const isThinking = block.thought || block.reasoningContent || /thinking$/.test(type);
  return { role, isThinking, text: isThinking ? undefined : (block.text ?? block.refusal) };
}

function alternating(messages) {
  for (const [index, { role, content }] of messages.entries()) {
    assert.equal(role, index % 2 ? "assistant" : "user", "roles alternate");
    assert.ok(content.length, "a message has content");
    assert.ok(!blockStep(role, content.at(-1)).isThinking, "a message does not end in thinking");
    for (const [place, block] of content.entries()) {
      if (block.type === "thinking") assert.ok(block.signature, "thinking is signed");
      if (block.reasoningContent?.reasoningText) assert.ok(block.reasoningContent.reasoningText.signature);
      if ("text" in block) assert.match(block.text, content[place - 1]?.citations ? /./s : /\S/);
    }
  }
  return messages.flatMap(({ role, content }) => content.map((block) => blockStep(role, block)));
}

const flagged = (text) => ({ text, isError: /^Error/.test(text) });

function chatLike(messages, argsOf) {
  return messages.flatMap((message) => {
    const { role, content, tool_calls: calls, refusal } = message;
    if (role === "tool") return { result: message.tool_call_id ?? message.tool_name, ...flagged(content) };
    assert.ok(
      content?.length || calls?.length || refusal || message.images || message.extra_content,
      "a message has content",
    );
    return [
      ...list(content)
        .concat(list(refusal))
        .map((block) => blockStep(role, block)),
      ...(calls ?? []).map(({ id, function: called, custom }) => ({
        call: id ?? called.name,
        name: (called ?? custom).name,
        args: custom ? { input: custom.input } : argsOf(called.arguments),
      })),
    ];
  });
}

function responses(items) {
  return items.flatMap((item, index) => {
    const { type = "message", call_id: id } = item;
    if (type === "reasoning") {
      const next = items[index + 1];
      assert.ok(Array.isArray(item.summary ?? item.content), "reasoning has its summary");
      assert.ok(next?.type && !/_output$/.test(next.type), "reasoning has its follower");
    }
    if (type === "message") return list(item.content).map((block) => blockStep(item.role, block));
    if (type === "function_call") return { call: id, name: item.name, args: JSON.parse(item.arguments) };
    if (
      !id ||
      type.startsWith("program") ||
      item.execution === "server" ||
      item.environment?.type?.startsWith("container")
    )
      return { role: "assistant" };
    if (/_output$/.test(type))
      return item.id && item.id !== id ? { role: "assistant" } : { result: id, ...flagged(item.output) };
    return { call: id, name: item.name ?? type.replace(/_call$/, ""), args: {} };
  });
}

function gemini(contents) {
  for (const { role, parts } of contents) assert.ok(parts.length && /^(user|model)$/.test(role));
  return contents.flatMap(({ role, parts }) =>
    parts.map((part) => blockStep(role === "model" ? "assistant" : role, part)),
  );
}

function interactions(steps) {
  return steps.flatMap((step) => {
    if (step.type === "function_call") return { call: step.id, name: step.name, args: step.arguments };
    if (step.type === "function_result")
      return { result: step.call_id, text: step.result, isError: step.is_error };
    const role = step.type === "user_input" ? "user" : "assistant";
    if (!/^(user_input|model_output)$/.test(step.type)) return { role };
    assert.ok(step.content.length, "a step has content");
    return step.content.map(({ text }) => ({ role, text }));
  });
}

const READERS = {
  "openai-chat": ({ messages }) => chatLike(messages, JSON.parse),
  "openai-responses": ({ input }) => responses(input),
  anthropic: ({ messages }) => alternating(messages),
  gemini: ({ contents }) => gemini(contents),
  bedrock: ({ messages }) => alternating(messages),
  ollama: ({ messages }) => chatLike(messages, (args) => args),
  cohere: ({ messages }) => chatLike(messages, JSON.parse),
  "gemini-interactions": ({ input }) => interactions(input),
};

export const DIALECTS = Object.keys(READERS);

export const ACCEPTABLE_ID = {
  "openai-chat": /^.{1,40}$/,
  "openai-responses": /^.{1,64}$/,
  anthropic: /^[\w-]+$/,
  gemini: /./,
  bedrock: /^[\w-]{1,64}$/,
  ollama: /./,
  cohere: /./,
  "gemini-interactions": /./,
};

/** `calls` each have the `result` that answers them; `said` is all of the model's text. */
export function readHistory(dialect, json) {
  const body = JSON.parse(json);
  const calls = [];
  let open = [];
  let isAnswering = false;
  let said = "";
  for (const step of READERS[dialect](body)) {
    if ("result" in step) {
      assert.equal(step.result, open[0]?.call, "results come in the order of their calls");
      open.shift().result = { text: step.text, isError: !!step.isError };
      isAnswering = open.length > 0;
      continue;
    }
    assert.ok(
      !isAnswering && !(open.length && step.role && step.role !== "assistant"),
      "results follow their calls",
    );
    if (step.role === "assistant") said += step.text ?? "";
    if (!("call" in step)) continue;
    assert.ok(step.call && step.name, "a call has an id and a name");
    if (/anthropic|gemini|bedrock|ollama/.test(dialect))
      assert.ok(isObject(step.args), "arguments are an object");
    open = [...open, step];
    calls.push(step);
  }
  assert.deepEqual(open, [], "every call is answered");
  if (/anthropic|bedrock|cohere/.test(dialect))
    assert.equal(new Set(calls.map(({ call }) => call)).size, calls.length, "ids are unique");
  if (dialect === "bedrock" && calls.length)
    assert.ok(body.toolConfig.tools.length, "calls need a toolConfig");
  return { body, calls, said };
}
