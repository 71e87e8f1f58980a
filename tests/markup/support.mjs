import { parseResponse } from "llmweave";
import { chat } from "../support/wire.mjs";

/** The answer to a text that comes in these deltas. */
export const answerTo = (deltas, options, finish = "stop") =>
  parseResponse(chat.texts(...deltas) + chat.end(finish), options);

/** Each call as [name, args], or as [name] if it is invalid. */
export const callsOf = ({ toolCalls = [] }) =>
  toolCalls.map(({ name, args, invalid }) => (invalid ? [name] : [name, args]));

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
