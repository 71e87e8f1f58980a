import { type Builder, builderOf } from "../base/builder.js";
import {
  assignAndFreeze,
  check,
  frozenCopy,
  isName,
  isObject,
  membersSet,
  type Optional,
} from "../base/values.js";
import { type Reasoning, reasoningOf } from "./reasoning.js";
import { ResponseFormat, type ResponseFormatOptions } from "./response-format.js";
import { ToolChoice, ToolSpecification, type ToolSpecificationOptions } from "./tools.js";

export type ChatRequestParametersOptions = Optional<{
  modelName: string;
  temperature: number;
  topP: number;
  topK: number;
  frequencyPenalty: number;
  presencePenalty: number;
  maxOutputTokens: number;
  stopSequences: readonly string[];
  toolSpecifications: readonly ToolSpecificationOptions[];
  toolChoice: ToolChoice | { readonly name: string };
  responseFormat: ResponseFormatOptions;
  reasoning: Reasoning;
  /** Has the provider cache the system prompt and the history, where it does not by itself. */
  cache: "auto";
}>;

export const SINGLE_PARAMETERS = [
  "modelName",
  "temperature",
  "topP",
  "topK",
  "frequencyPenalty",
  "presencePenalty",
  "maxOutputTokens",
  "toolChoice",
  "responseFormat",
  "reasoning",
  "cache",
] as const;
export const LIST_PARAMETERS = ["stopSequences", "toolSpecifications"] as const;

/** The parameters that `options` mentions, with null too. */
export function parametersIn(options: ChatRequestParametersOptions): ChatRequestParametersOptions {
  const names = [...SINGLE_PARAMETERS, ...LIST_PARAMETERS].filter((name) => options[name] !== undefined);
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}

/** A misspelt option would otherwise do nothing, unnoticed. */
export function checkOptionNames(options: unknown, ...others: string[]): void {
  check(isObject(options), "Expected an object of options.");
  const known = [...others, ...SINGLE_PARAMETERS, ...LIST_PARAMETERS];
  for (const name of Object.keys(options)) {
    check(known.includes(name), `Unknown option "${name}"; use one of ${known.join(", ")}.`);
  }
}

function checkScalars(options: ChatRequestParametersOptions): void {
  const expect = (name: keyof typeof options, isValid: (value: number) => boolean, wanted: string) => {
    const value = options[name];
    check(value == null || isValid(value as number), `${name} must be ${wanted}; got ${String(value)}.`);
  };
  expect("modelName", isName, "a string that is not blank");
  expect("temperature", (value) => Number.isFinite(value) && value >= 0, "a number, 0 or more");
  expect("topP", (value) => Number.isFinite(value) && value >= 0 && value <= 1, "a number from 0 to 1");
  expect("topK", Number.isSafeInteger, "an integer");
  expect("frequencyPenalty", Number.isFinite, "a number");
  expect("presencePenalty", Number.isFinite, "a number");
  expect("maxOutputTokens", (value) => Number.isSafeInteger(value) && value > 0, "a positive integer");
  expect(
    "toolChoice",
    (value: unknown) =>
      isObject(value) ? `${Object.keys(value)}` === "name" : Object.hasOwn(ToolChoice, value as string),
    "{ name }, AUTO, REQUIRED or NONE",
  );
  expect("cache", (value: unknown) => value === "auto", '"auto"');
  for (const name of LIST_PARAMETERS) expect(name, Array.isArray, "a list");
}

function toolsOf(list: readonly ToolSpecificationOptions[]): readonly ToolSpecification[] {
  const tools = list.map((tool) => (tool instanceof ToolSpecification ? tool : new ToolSpecification(tool)));
  const names = new Set<string>();
  for (const { name } of tools) {
    check(!names.has(name), `Two tools are called "${name}"; give each its own name.`);
    names.add(name);
  }
  return Object.freeze(tools);
}

/** The members that a `ChatRequest` shares with its parameters. */
export abstract class ParameterValues {
  declare readonly modelName?: string;
  declare readonly temperature?: number;
  declare readonly topP?: number;
  declare readonly topK?: number;
  declare readonly frequencyPenalty?: number;
  declare readonly presencePenalty?: number;
  declare readonly maxOutputTokens?: number;
  declare readonly stopSequences?: readonly string[];
  declare readonly toolSpecifications?: readonly ToolSpecification[];
  declare readonly toolChoice?: ToolChoice | { readonly name: string };
  declare readonly responseFormat?: ResponseFormat;
  declare readonly reasoning?: Reasoning;
  declare readonly cache?: "auto";
}

/** How to answer. When two are combined, an unset list inherits and an empty one means none. */
export class ChatRequestParameters extends ParameterValues {
  constructor(options: ChatRequestParametersOptions = {}) {
    super();
    checkOptionNames(options);
    checkScalars(options);
    const { stopSequences, toolSpecifications, toolChoice, reasoning, responseFormat: format } = options;
    check(
      (stopSequences ?? []).every((stop) => typeof stop === "string" && stop),
      "Each stop sequence must be a string that is not empty.",
    );
    assignAndFreeze(this, {
      ...parametersIn(options),
      stopSequences: stopSequences && Object.freeze([...stopSequences]),
      toolSpecifications: toolSpecifications && toolsOf(toolSpecifications),
      toolChoice: toolChoice && frozenCopy(toolChoice),
      reasoning: reasoning == null ? null : reasoningOf(reasoning),
      responseFormat:
        format == null || format instanceof ResponseFormat ? format : new ResponseFormat(format),
    });
  }

  static builder(): Builder<ChatRequestParametersOptions, ChatRequestParameters> {
    return new ChatRequestParameters().toBuilder();
  }

  toBuilder(): Builder<ChatRequestParametersOptions, ChatRequestParameters> {
    return builderOf<ChatRequestParametersOptions, ChatRequestParameters>(
      ChatRequestParameters,
      this,
      SINGLE_PARAMETERS,
      LIST_PARAMETERS,
    );
  }

  /** What `other` sets wins. */
  overrideWith(other?: ChatRequestParametersOptions | null): ChatRequestParameters {
    return new ChatRequestParameters({ ...this, ...membersSet(other ?? {}) });
  }

  /** `other` fills what this lacks. */
  defaultedBy(other?: ChatRequestParametersOptions | null): ChatRequestParameters {
    return new ChatRequestParameters({ ...other, ...this });
  }
}
