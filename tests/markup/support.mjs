import assert from "node:assert/strict";
import { parseResponse } from "llmweave";
import { stored } from "../support/reading.mjs";
import { chat } from "../support/wire.mjs";

/** The answer to a text that comes in these deltas. */
export const answerTo = (deltas, options, finish = "stop") =>
  parseResponse(chat.texts(...deltas) + chat.end(finish), options);

/** The answer to a text, which must be the same in one delta and in one for each character. */
export function readBothWays(text, options) {
  const answer = answerTo([text], options);
  assert.deepEqual(stored(answerTo([...text], options)), stored(answer), text);
  return answer;
}

/** Each call as [name, args], or as [name] if it is invalid. */
export const callsOf = ({ toolCalls = [] }) =>
  toolCalls.map(({ name, args, invalid }) => (invalid ? [name] : [name, args]));

/** The text in short pieces of random lengths. */
export function cut(text, { below }) {
  const deltas = [];
  for (let at = 0, length; at < text.length; at += length) {
    length = 1 + below(9);
    deltas.push(text.slice(at, at + length));
  }
  return deltas;
}

export const FORECAST = {
  name: "forecast",
  parameters: {
    type: "object",
    properties: {
      city: { type: "string" },
      days: { type: "integer" },
      hourly: { type: "boolean" },
      code: { anyOf: [{ type: "string" }, { type: "null" }] },
      units: { type: "array" },
    },
  },
};

const each = (args, write) => Object.entries(args).map(write).join("");
const json = JSON.stringify;

const objects = (calls, key = "arguments") => calls.map(([name, args]) => ({ name, [key]: args }));
const members = (args, write) => Object.entries(args).map(write).join(",");
const inQuotes = (text) =>
  `'${text.replace(/['\\]/g, "\\$&").replaceAll("\n", "\\n").replaceAll("\0", "\\x00")}'`;
const python = (calls, quote = inQuotes) =>
  calls.map(([name, args]) => `${name}(${members(args, ([key, value]) => ` ${key}=${quote(value)}`)})`);
const gemma = (calls, open, quote, close) =>
  calls
    .map(
      ([name, args]) =>
        `${open}call:${name}{${members(args, ([key, value]) => `${key}:${quote}${value}${quote}`)}}${close}`,
    )
    .join("");
const deepSeek = (calls, write) =>
  `<｜tool▁calls▁begin｜>${calls.map((call) => `<｜tool▁call▁begin｜>${write(call)}<｜tool▁call▁end｜>`).join("\n")}<｜tool▁calls▁end｜>`;

/** How each family of models writes a list of calls, [name, args] with strings for values. */
export const SYNTAXES = {
  Hermes: (calls) =>
    calls.map(([name, args]) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`).join("\n"),
  "Hermes, name last": (calls) =>
    calls.map(([name, args]) => `<tool_call>${json({ arguments: args, name })}</tool_call>`).join(""),
  Qwen: (calls) =>
    calls.map((call) => `<tool_call>\n${SYNTAXES["Qwen, bare"]([call])}\n</tool_call>`).join("\n"),
  "Qwen, bare": (calls) =>
    calls
      .map(
        ([name, args]) =>
          `<function=${name}>\n${each(args, ([key, value]) => `<parameter=${key}>\n${value}\n</parameter>\n`)}</function>`,
      )
      .join("\n"),
  DSML: (calls) => `<｜DSML｜function_calls>\n${SYNTAXES["DSML, bare"](calls)}\n</｜DSML｜function_calls>`,
  "DSML, bare": (calls) =>
    calls
      .map(
        ([name, args]) =>
          `<｜DSML｜invoke name="${name}">${each(args, ([key, value]) => `\n<｜DSML｜parameter name="${key}" string="true">${value}</｜DSML｜parameter>`)}\n</｜DSML｜invoke>`,
      )
      .join("\n"),
  "DSML, narrow bars": (calls) => SYNTAXES.DSML(calls).replaceAll("｜", "||"),
  Kimi: (calls) => `<|tool_calls_section_begin|>${SYNTAXES["Kimi, bare"](calls)}<|tool_calls_section_end|>`,
  "Kimi, bare": (calls) =>
    calls
      .map(
        ([name, args], index) =>
          `<|tool_call_begin|>functions.${name}:${index}<|tool_call_argument_begin|>${json(args)}<|tool_call_end|>`,
      )
      .join(""),
  GLM: (calls) =>
    calls
      .map(
        ([name, args]) =>
          `<tool_call>${name}\n${each(args, ([key, value]) => `<arg_key>${key}</arg_key>\n<arg_value>${value}</arg_value>\n`)}</tool_call>`,
      )
      .join("\n"),
  MiniMax: (calls) =>
    `<minimax:tool_call>\n${calls
      .map(
        ([name, args]) =>
          `<invoke name="${name}">\n${each(args, ([key, value]) => `<parameter name="${key}">${value}</parameter>\n`)}</invoke>\n`,
      )
      .join("")}</minimax:tool_call>`,
  "Mistral, a list": (calls) =>
    `[TOOL_CALLS] ${json(calls.map(([name, args]) => ({ name, arguments: args, id: "a1b2c3d4e" })))}`,
  Mistral: (calls) => calls.map(([name, args]) => `[TOOL_CALLS]${name}[ARGS]${json(args)}`).join(""),
  "Mistral, with ids": (calls) => SYNTAXES.Mistral(calls).replaceAll("[ARGS]", "[CALL_ID]a1b2c3d4e[ARGS]"),
  Seed: (calls) => SYNTAXES.Qwen(calls).replaceAll("tool_call>", "seed:tool_call>"),
  Functionary: (calls) =>
    calls.map(([name, args]) => `<function=${name}>${json(args)}</function>`).join("\n"),
  Hunyuan: (calls) => `<tool_calls>${json(objects(calls))}</tool_calls>`,
  Granite: (calls) => `<|tool_call|>${json(objects(calls))}`,
  Nemotron: (calls) => `<TOOLCALL>${json(objects(calls))}</TOOLCALL>`,
  "Llama 3": (calls) =>
    `<|python_tag|>${objects(calls, "parameters")
      .map((call) => json(call))
      .join("; ")}<|eom_id|>`,
  "Llama 4": (calls) => `<|python_start|>[${python(calls).join(", ")}]<|python_end|>`,
  LFM2: (calls) => `<|tool_call_start|>[${python(calls, json).join(", ")}]<|tool_call_end|>`,
  "Olmo 3": (calls) => `<function_calls>${python(calls, json).join("\n")}</function_calls>`,
  "Gemma 4": (calls) => gemma(calls, "<|tool_call>", '<|"|>', "<tool_call|>"),
  FunctionGemma: (calls) => gemma(calls, "<start_function_call>", "<escape>", "<end_function_call>"),
  "DeepSeek V3": (calls) =>
    deepSeek(calls, ([name, args]) => `function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(args)}\n\`\`\``),
  "DeepSeek V3.1": (calls) => deepSeek(calls, ([name, args]) => `${name}<｜tool▁sep｜>${json(args)}`),
  Harmony: (calls) =>
    calls
      .map(
        ([name, args]) =>
          `<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}<|call|>`,
      )
      .join("<|start|>assistant"),
  "Harmony, recipient first": (calls) =>
    calls
      .map(
        ([name, args]) =>
          `<|start|>assistant to=functions.${name}<|channel|>commentary json<|message|>${json(args)}<|call|>`,
      )
      .join(""),
};
