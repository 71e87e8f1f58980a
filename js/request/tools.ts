import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze, frozenTree, type Optional } from "../base/values.js";
import { type JsonSchema, jsonSchemaOf, validatorOf } from "../model/json-schema.js";
import { type Native, nativeOf } from "../model/native.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { validate } from "./validate.js";

/** Whether the model may, must or must not call a tool. */
export const ToolChoice = /* @__PURE__ */ Object.freeze({
  AUTO: "AUTO",
  REQUIRED: "REQUIRED",
  NONE: "NONE",
} as const);

export type ToolChoice = keyof typeof ToolChoice;

interface Grammar {
  readonly syntax: "lark" | "regex";
  readonly definition: string;
}

/** What the model is told of a tool. */
export type ToolSpecificationOptions<Name extends string = string, Args = unknown> = {
  name: Name;
} & Optional<{
  description: string;
  parameters: StandardSchema<Args> | JsonSchema;
  /** Has the API hold the arguments to the schema. */
  strict: boolean;
  /** A group of tools, within which the name is unique. An API that has none gets one joined name. */
  namespace: string;
  namespaceDescription: string;
  /** A custom tool takes free text, and has no `parameters`. */
  kind: "custom";
  /** What a custom tool's text must follow. */
  grammar: Grammar;
  /** Set by `decodeRequest`. */
  native: Native;
}>;

const FIELDS = [
  "name",
  "description",
  "parameters",
  "strict",
  "namespace",
  "namespaceDescription",
  "kind",
  "grammar",
] as const;

/** A tool that the model may call. Wherever one is taken, a plain object will do. */
export class ToolSpecification<const Name extends string = string, Args = unknown> {
  declare readonly name: Name;
  declare readonly description?: string;
  /** Plain data, even if a validator was given. */
  declare readonly parameters?: JsonSchema;
  declare readonly strict?: boolean;
  declare readonly namespace?: string;
  declare readonly namespaceDescription?: string;
  declare readonly kind?: "custom";
  declare readonly grammar?: Grammar;
  declare readonly native?: Native;
  /** The validator that was given as `parameters`. It is not enumerable, and not stored. */
  declare readonly validator?: StandardSchema<Args>;

  constructor(options: ToolSpecificationOptions<Name, Args>) {
    // A schema of any kind is checked as it is converted.
    validate("tool", options?.parameters == null ? options : { ...options, parameters: {} });
    const { name, namespace, namespaceDescription, description, parameters, strict, kind, grammar } = options;
    const validator = validatorOf(options, parameters);
    if (validator) Object.defineProperty(this, "validator", { value: validator });
    assignAndFreeze(this, {
      name,
      namespace,
      namespaceDescription,
      description,
      parameters: parameters == null ? null : jsonSchemaOf(`The parameters of "${name}"`, parameters),
      strict: typeof strict === "boolean" ? strict : null,
      kind: kind === "custom" ? kind : null,
      grammar: kind === "custom" ? frozenTree(grammar) : null,
      native: nativeOf(options.native),
    });
    recordUnusedOptions(this, options);
  }

  static builder(): Builder<ToolSpecificationOptions, ToolSpecification> {
    return builderOf(ToolSpecification, {}, FIELDS);
  }

  toBuilder(): Builder<ToolSpecificationOptions, ToolSpecification> {
    return builderOf(ToolSpecification, { ...this, parameters: this.validator ?? this.parameters }, FIELDS);
  }
}
