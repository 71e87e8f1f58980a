// What a tool returns, as the message that answers its call.
import { check, isObject } from "../base/values.js";
import { ToolExecutionResultMessage } from "../model/messages.js";
import type { UserPartInput } from "../model/user-parts.js";
import { tagOf } from "../read/pieces.js";

interface Call {
  readonly id: string;
  readonly name: string;
}

/** A block of the Model Context Protocol's `CallToolResult`. */
interface McpBlock {
  type: string;
  text?: string;
  data?: string;
  mimeType?: string;
  resource?: { uri?: string; mimeType?: string; text?: string; blob?: string };
}

interface McpResult {
  content: McpBlock[];
  structuredContent?: unknown;
  isError?: boolean;
}

const MCP_MEMBERS = ["content", "structuredContent", "isError", "_meta", "resultType"];
const MCP_BLOCKS = ["text", "image", "audio", "resource", "resource_link"];

/** Strict, since a tool's own JSON may well have a member called `content`. */
function isMcpResult(value: unknown): value is McpResult {
  return (
    isObject(value) &&
    Object.keys(value).every((key) => MCP_MEMBERS.includes(key)) &&
    Array.isArray(value.content) &&
    value.content.every((block) => MCP_BLOCKS.includes(block?.type))
  );
}

function mcpPart(block: McpBlock): UserPartInput {
  const { text, data, mimeType, resource } = block;
  if (typeof text === "string") return text;
  if (data && mimeType) return { inlineData: { mimeType, data } };
  if (!resource?.blob) return JSON.stringify(block);
  return { inlineData: { mimeType: resource.mimeType ?? "application/octet-stream", data: resource.blob } };
}

const onlyMemberOf = (value: unknown) => (isObject(value) && Object.keys(value).length === 1 ? value : {});

function isFile(value: unknown): boolean {
  const { inlineData, fileData } = onlyMemberOf(value);
  return isObject(inlineData ?? fileData);
}

/** Without a file they are JSON, since a tool's own rows may well be strings or have only a `text`. */
function isParts(list: unknown[]): list is UserPartInput[] {
  const isText = (item: unknown) => typeof (onlyMemberOf(item).text ?? item) === "string";
  return list.some(isFile) && list.every((item) => isFile(item) || isText(item));
}

/** JSON writes a Map, a Response, an Error or a stream as `{}`, which would pass for a result. */
function checkJson(value: unknown): void {
  if (!isObject(value) || "toJSON" in value) return;
  const isStream = Symbol.asyncIterator in value;
  check(
    !isStream && tagOf(value) === "Object",
    `A tool must return text, parts or JSON; got ${isStream ? "a stream" : tagOf(value)}.`,
  );
}

function mcpContent({ content, structuredContent: output, isError }: McpResult) {
  const parts = content.map(mcpPart);
  const firstFile = parts.findIndex((part) => typeof part !== "string");
  const lines = parts.splice(0, firstFile < 0 ? parts.length : firstFile);
  const text = lines.length || output === undefined ? lines.join("\n") : null;
  return { text, output, parts: parts.length ? parts : null, isError: isError === true };
}

function contentOf(value: unknown) {
  if (value === undefined || typeof value === "string") return { text: value ?? "" };
  if (value instanceof ToolExecutionResultMessage) return { ...value };
  if (isMcpResult(value)) return mcpContent(value);
  const parts = Array.isArray(value) ? value : [value];
  if (isParts(parts)) return { parts };
  checkJson(value);
  return { output: value };
}

/** `value` is text, parts, an MCP result or any JSON. Throws if it is none of those. */
export function resultOf({ id, name: toolName }: Call, value: unknown): ToolExecutionResultMessage {
  return new ToolExecutionResultMessage({ ...contentOf(value), id, toolName });
}

export function errorResultOf({ id, name: toolName }: Call, text: string): ToolExecutionResultMessage {
  return new ToolExecutionResultMessage({ id, toolName, text, isError: true });
}
