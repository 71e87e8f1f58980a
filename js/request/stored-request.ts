// From what a program passes as a request to the JSON that the core reads. What is plain data already
// goes as it is: building the classes for it would cost more than encoding it.
import { unusedOptionsOf } from "../base/unused-options.js";
import { check, isObject, jsonOf, membersSet } from "../base/values.js";
import { isStandardSchema } from "../model/json-schema.js";
import type { Part } from "../model/types.js";
import { type ChatMessageInput, messageOf } from "../response/message-of.js";
import type { ChatRequestOptions } from "./chat-request.js";
import type { ChatRequestParametersOptions } from "./parameters.js";
import { ResponseFormat } from "./response-format.js";
import { ToolSpecification } from "./tools.js";
import { keepingMistakes } from "./validate.js";

const PLAIN_MEMBERS = /* @__PURE__ */ new Set([
  "llmweave",
  "role",
  "text",
  "parts",
  "id",
  "toolName",
  "isError",
  "dialect",
  "wrappedDialect",
  "model",
]);

const withReplacedText = /* @__PURE__ */ new WeakSet<object>();

/** `messageOf`, noting where a plain message's `text` replaces other text among its parts. */
export function requestMessageOf(input: ChatMessageInput, index: number) {
  const message = messageOf(input, index);
  const { text, parts } = input as { text?: string; parts?: (Part | string)[] };
  if (message === input || !text || !parts || message.role === "tool") return message;
  for (const part of [parts].flat()) {
    const given = typeof part === "string" ? part : !part?.thought && part?.text;
    if (given && !text.includes(given)) withReplacedText.add(message);
  }
  return message;
}

/** Adds warnings for what a constructor did not keep, which the core therefore never sees. */
function warnOfLeftOut(warnings: string[], value: object, index?: number): void {
  const place = index === undefined ? "" : `messages[${index}]: `;
  for (const name of unusedOptionsOf(value)) {
    if (name !== "llmweave") warnings.push(`${place}"${name}" was left out: it is unknown or invalid.`);
  }
  if (withReplacedText.has(value)) warnings.push(`${place}"text" replaced the text among the parts.`);
}

const isPlain = (value: unknown): value is Record<string, unknown> =>
  isObject(value) && Object.getPrototypeOf(value) === Object.prototype;

const isPlainPart = (part: unknown) => isPlain(part) && !part.inlineData;

function isPlainMessage(input: unknown): boolean {
  if (!isPlain(input) || !input.role) return false;
  for (const key in input) if (!PLAIN_MEMBERS.has(key)) return false;
  const { text, parts } = input;
  if (parts === undefined) return typeof text === "string";
  return text === undefined && input.role !== "tool" && Array.isArray(parts) && parts.every(isPlainPart);
}

function storedMessage(input: ChatMessageInput, index: number, warnings: string[]): object {
  if (isPlainMessage(input)) return input;
  const message = requestMessageOf(input, index);
  warnOfLeftOut(warnings, message, index);
  return message.toJSON();
}

/** Only a validator has to be turned into a JSON Schema. */
function withJsonSchemas(parameters: ChatRequestParametersOptions): ChatRequestParametersOptions {
  const { toolSpecifications: tools, responseFormat: format } = parameters;
  return {
    ...parameters,
    toolSpecifications: Array.isArray(tools)
      ? tools.map((tool) => (isStandardSchema(tool?.parameters) ? new ToolSpecification(tool) : tool))
      : tools,
    responseFormat:
      format && isStandardSchema(format.jsonSchema?.schema) ? new ResponseFormat(format) : format,
  };
}

/** The JSON of an object that has `members` beside the parameters. */
export function parametersJson(
  given: ChatRequestParametersOptions,
  warnings: string[],
  members: object,
): string {
  const { toolSpecifications, responseFormat, ...others } = withJsonSchemas(given);
  for (const value of [responseFormat, toolSpecifications].flat()) if (value) warnOfLeftOut(warnings, value);
  // A replacer slows `stringify` down, so it gets only what is short.
  const short = JSON.parse(JSON.stringify(others, keepingMistakes));
  return jsonOf("A request", { ...short, toolSpecifications, responseFormat, ...members });
}

/** A parameter given singly beats the one in `parameters`. */
export function parametersOf(request: ChatRequestOptions): ChatRequestParametersOptions {
  const { messages: _, parameters, ...singles } = request;
  check(isObject(parameters ?? {}), "parameters must be an object.");
  const all: Record<string, unknown> = { ...parameters };
  for (const [name, value] of Object.entries(singles)) if (value !== undefined) all[name] = value;
  return membersSet(all);
}

export function requestJson(
  request: ChatRequestOptions,
  warnings: string[],
  defaults?: ChatRequestParametersOptions,
): string {
  check(Array.isArray(request?.messages), "A request needs a list of at least one message.");
  const messages = Array.from(request.messages, (message, index) => storedMessage(message, index, warnings));
  warnOfLeftOut(warnings, request);
  return parametersJson({ ...defaults, ...parametersOf(request) }, warnings, { messages });
}
