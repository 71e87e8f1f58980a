import { captureContext, type InContext } from "../base/async-context.js";
import { checkKnownOptions } from "../base/known-options.js";
import { check, isObject, membersSet } from "../base/values.js";
import { secret } from "../decode/options.js";
import type { CallOf, Tool } from "../decode/tool-check.js";
import { validatorOf } from "../model/json-schema.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { checkOptions, onAttempt, STREAM_OPTIONS, type StreamOptions } from "../read/options.js";
import { LlmStream } from "../read/stream.js";
import type { LlmResponse } from "../response/llm-response.js";
import type { ChatRequest, ChatRequestOptions } from "./chat-request.js";
import { type ClientRequest, openRequest } from "./core-decoder.js";
import { encodeInCore, type Target } from "./core-encoder.js";
import { sourceOf } from "./decode-request.js";
import type { EncodeOptions } from "./encode-request.js";
import { type ChatRequestParametersOptions, PARAMETERS } from "./parameters.js";
import { createSender, SEND_OPTIONS, type SendOptions } from "./sender.js";
import { parametersJson, parametersOf, requestJson } from "./stored-request.js";
import type { ToolSpecificationOptions } from "./tools.js";

/** The options of `readStream` that a model does not set itself. */
export type ModelReadOptions<T = unknown> = Omit<StreamOptions<T>, "dialect" | "status" | "headers">;

/**
 * Each request parameter and reader option is a default. But `modelName` is fixed, and `maxOutputTokens`
 * is also a ceiling, so that a client cannot choose what it costs.
 */
export interface ModelOptions
  extends Omit<EncodeOptions, "stream">,
    SendOptions,
    ChatRequestParametersOptions,
    ModelReadOptions {
  /** Sends on a decoded request's unknown fields, server tools and stored ids, if the dialect is its own. */
  passThrough?: boolean | undefined;
  /** Called once for each attempt, failed ones too, in the async context of the model's caller. */
  onResponse?: ((response: LlmResponse, details: { warnings: string[] }) => unknown) | undefined;
}

type TypedRequest<T, Tools> = Omit<ChatRequestOptions, "toolSpecifications"> & {
  toolSpecifications?: readonly Tools[] | null | undefined;
  responseFormat?:
    | { jsonSchema?: { schema: StandardSchema<T> | object } | null | undefined }
    | null
    | undefined;
};

/** Sends a request, and gives the answer as it arrives. */
export type Model = <T = unknown, const Tools extends ToolSpecificationOptions = never>(
  request: string | TypedRequest<T, Tools> | ChatRequest,
  options?: ModelReadOptions<T>,
) => LlmStream<T, CallOf<Tools>>;

const READ_DEFAULTS = { retries: 2, maxRetryDelayMs: 60_000, idleTimeoutMs: 300_000 };
const OWN_OPTIONS = ["provider", "extraBody", "passThrough", "onResponse"];

const readOptionNames = () =>
  STREAM_OPTIONS.filter((name) => !["dialect", "status", "headers"].includes(name));

function pick<Options extends object>(options: Options, names: readonly string[]): Partial<Options> {
  return membersSet(
    Object.fromEntries(names.map((name) => [name, Reflect.get(options, name)])),
  ) as Partial<Options>;
}

/** The core lists the tools as it sent them. Their validators never reach it. */
function toolsOf(
  json: string,
  declared: ChatRequestParametersOptions["toolSpecifications"],
): Tool[] | undefined {
  const keyOf = (tool: { name: string; namespace?: string | null | undefined }) =>
    JSON.stringify([tool.namespace ?? "", tool.name]);
  const validators = new Map(declared?.map((tool) => [keyOf(tool), validatorOf(tool, tool.parameters)]));
  const tools: Tool[] = JSON.parse(json);
  if (!tools.length) return undefined;
  return declared ? tools.map((tool) => ({ ...tool, validator: validators.get(keyOf(tool)) })) : tools;
}

function formatOptions(format: ChatRequestParametersOptions["responseFormat"]): StreamOptions {
  if (format?.type !== "JSON") return {};
  const schema = format.jsonSchema?.schema;
  const isStrict = format.strict ?? Object(format.jsonSchema).strict;
  return {
    partialJson: true,
    schema: validatorOf(format, schema) ?? (schema && isStrict ? unchecked(schema) : undefined),
  };
}

/** Takes any value, and tells the reader which of its nulls only strict mode asked for. */
function unchecked(schema: object): StandardSchema {
  const standard = { validate: (value: unknown) => ({ value }), jsonSchema: { input: () => schema } };
  return { "~standard": standard };
}

/** What a client has set of the parameters that the reader needs. Its schemas have no validators. */
function outlinedParameters(source: ClientRequest): ChatRequestParametersOptions {
  const { toolSpecifications, toolChoice, responseFormat: type } = openRequest(source).outline.request;
  return {
    ...(toolSpecifications ? { toolSpecifications: null } : {}),
    ...(toolChoice ? { toolChoice: toolChoice as ChatRequestParametersOptions["toolChoice"] } : {}),
    ...(type ? { responseFormat: { type: type as "JSON" | "TEXT" } } : {}),
  };
}

/** A fault in logging must not fail the answer, and must not go unseen. */
function observer(onResponse: ModelOptions["onResponse"], inContext: InContext, warnings: string[]) {
  return (
    onResponse &&
    ((response: LlmResponse) => {
      inContext(() => onResponse(response, { warnings })).catch(console.error);
    })
  );
}

/**
 * A function that sends requests to one model and reads its answers, with retries.
 *
 * @example
 * const model = createModel({ dialect: "gemini", modelName: "gemini-3-pro", apiKey });
 * const { text } = await model("Say hello.").final();
 */
export function createModel(options: ModelOptions): Model {
  checkKnownOptions("createModel", options, [
    "dialect",
    ...OWN_OPTIONS,
    ...SEND_OPTIONS,
    ...PARAMETERS,
    ...readOptionNames(),
  ]);
  const { dialect, provider, extraBody, passThrough, onResponse } = options;
  check(typeof (onResponse ?? createModel) === "function", "onResponse must be a function.");
  const readDefaults = { ...READ_DEFAULTS, ...pick(options, readOptionNames()) } as StreamOptions;
  checkOptions(readDefaults, "createModel");
  const defaults = pick(options, PARAMETERS);
  const [plain, withMarkup] = [false, true].map((toolTags) => ({
    dialect,
    settings: parametersJson(defaults, [], { provider, extraBody, passThrough, toolTags }),
    stream: true,
    keepsNames: false,
  })) as [Target, Target];
  const { send, secrets } = encodeInCore(undefined, plain, (target) =>
    createSender(options, target.text("path"), target.text("headers")),
  );
  readDefaults[secret] = secrets;

  function model(given: string | ChatRequestOptions, callOptions: ModelReadOptions = {}): LlmStream {
    checkKnownOptions("A model", callOptions, readOptionNames());
    const request: ChatRequestOptions =
      typeof given === "string" ? { messages: [{ role: "user", text: given }] } : given;
    check(isObject(request as unknown), "A model takes a string, a ChatRequest or its options.");
    const read: StreamOptions = { ...readDefaults, ...membersSet(callOptions) };
    const warnings: string[] = [];
    const decoded = sourceOf(request);
    // A choice among the model's own tools is checked with the request.
    const source = decoded ?? requestJson(request, warnings, pick(defaults, ["toolSpecifications"]));
    const parameters = { ...defaults, ...(decoded ? outlinedParameters(decoded) : parametersOf(request)) };
    const { outgoing, tools } = encodeInCore(
      source,
      read.toolTags === true ? withMarkup : plain,
      (encoded) => {
        for (const warning of encoded.warnings) warnings.push(warning);
        return {
          outgoing: { path: encoded.text("path"), headers: encoded.headers, body: encoded.bytes("body") },
          tools: toolsOf(encoded.text("tools"), parameters.toolSpecifications),
        };
      },
    );
    const inContext = captureContext();
    return new LlmStream(
      ({ attempt, signal }) => (attempt ? inContext(() => send(outgoing, signal)) : send(outgoing, signal)),
      {
        tools,
        ...formatOptions(parameters.responseFormat),
        ...read,
        ...(read.toolTags === true && { toolTags: parameters.toolChoice !== "NONE" && (tools ?? false) }),
        [onAttempt]: observer(onResponse, inContext, [...new Set(warnings)]),
      },
    );
  }

  return model as Model;
}
