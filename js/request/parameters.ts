import { type Builder, builderOf } from "../base/builder.js";
import { assignAndFreeze, check, frozenTree, isObject, membersSet, type Optional } from "../base/values.js";
import { type Native, nativeOf } from "../model/native.js";
import { ResponseFormat, type ResponseFormatOptions } from "./response-format.js";
import { type ToolChoice, ToolSpecification, type ToolSpecificationOptions } from "./tools.js";
import { validate } from "./validate.js";

/** How much the model thinks. Each API is given what it has of the two. */
export type Reasoning = Optional<{
  effort: "none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max";
  budgetTokens: number;
}>;

/** How to answer. What an API lacks is left out, with a warning. */
export type ChatRequestParametersOptions = Optional<{
  modelName: string;
  temperature: number;
  topP: number;
  topK: number;
  frequencyPenalty: number;
  presencePenalty: number;
  seed: number;
  maxOutputTokens: number;
  stopSequences: readonly string[];
  toolSpecifications: readonly ToolSpecificationOptions[];
  toolChoice: ToolChoice | { readonly name: string };
  /** With false, the model makes at most one call in a turn. */
  parallelToolCalls: boolean;
  responseFormat: ResponseFormatOptions;
  reasoning: Reasoning;
  /** Has the provider cache the system prompt and the history, where it does not by itself. */
  cache: "auto";
  /** Set by `decodeRequest`. */
  native: Native;
}>;

export const SINGLE_PARAMETERS = [
  "modelName",
  "temperature",
  "topP",
  "topK",
  "frequencyPenalty",
  "presencePenalty",
  "seed",
  "maxOutputTokens",
  "toolChoice",
  "parallelToolCalls",
  "responseFormat",
  "reasoning",
  "cache",
  "native",
] as const;
export const LIST_PARAMETERS = ["stopSequences", "toolSpecifications"] as const;

export const PARAMETERS = [...SINGLE_PARAMETERS, ...LIST_PARAMETERS] as const;

const toolOf = (tool: ToolSpecificationOptions) =>
  tool instanceof ToolSpecification ? tool : new ToolSpecification(tool);

/** Each tool and the format have been checked by their own classes, so their schemas stay behind. */
export function validateParameters(options: ChatRequestParametersOptions, members?: object): void {
  const tools = options.toolSpecifications;
  const names = Array.isArray(tools) ? tools.map(({ name, namespace }) => ({ name, namespace })) : tools;
  validate("parameters", {
    ...options,
    toolSpecifications: names,
    responseFormat: null,
    native: null,
    ...members,
  });
}

/** The members that a `ChatRequest` shares with its parameters. */
export abstract class ParameterValues {
  declare readonly modelName?: string;
  declare readonly temperature?: number;
  declare readonly topP?: number;
  declare readonly topK?: number;
  declare readonly frequencyPenalty?: number;
  declare readonly presencePenalty?: number;
  declare readonly seed?: number;
  declare readonly maxOutputTokens?: number;
  declare readonly stopSequences?: readonly string[];
  declare readonly toolSpecifications?: readonly ToolSpecification[];
  declare readonly toolChoice?: ToolChoice | { readonly name: string };
  declare readonly parallelToolCalls?: boolean;
  declare readonly responseFormat?: ResponseFormat;
  declare readonly reasoning?: Reasoning;
  declare readonly cache?: "auto";
  declare readonly native?: Native;
}

/** How to answer. When two are combined, an unset list inherits and an empty one means none. */
export class ChatRequestParameters extends ParameterValues {
  constructor(options: ChatRequestParametersOptions = {}) {
    super();
    check(isObject(options as unknown), "Expected an object of options.");
    const {
      toolSpecifications: tools,
      responseFormat: format,
      stopSequences,
      toolChoice,
      reasoning,
    } = options;
    const toolSpecifications = Array.isArray(tools) ? Object.freeze(tools.map(toolOf)) : tools;
    validateParameters({ ...options, toolSpecifications });
    assignAndFreeze(this, {
      ...Object.fromEntries(PARAMETERS.map((name) => [name, options[name]])),
      stopSequences: frozenTree(stopSequences),
      toolSpecifications,
      toolChoice: frozenTree(toolChoice),
      reasoning: reasoning && Object.freeze(membersSet(reasoning)),
      responseFormat:
        format == null || format instanceof ResponseFormat ? format : new ResponseFormat(format),
      native: nativeOf(options.native),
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
