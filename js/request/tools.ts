import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze, check, checkStrings, isName, type Optional } from "../base/values.js";
import { isStandardSchema, type JsonSchema, jsonSchemaOf } from "../model/json-schema.js";
import type { StandardSchema } from "../model/standard-schema.js";

export const ToolChoice = /* @__PURE__ */ Object.freeze({
  AUTO: "AUTO",
  REQUIRED: "REQUIRED",
  NONE: "NONE",
} as const);

export type ToolChoice = keyof typeof ToolChoice;

export type ToolSpecificationOptions<Name extends string = string, Args = unknown> = {
  name: Name;
} & Optional<{
  description: string;
  parameters: StandardSchema<Args> | JsonSchema;
  /** Has the API hold the arguments to the schema. */
  strict: boolean;
}>;

const FIELDS = ["name", "description", "parameters", "strict"] as const;

/** A tool that the model may call. Wherever one is taken, a plain object will do. */
export class ToolSpecification<const Name extends string = string, Args = unknown> {
  declare readonly name: Name;
  declare readonly description?: string;
  /** Plain data, even if a validator was given. */
  declare readonly parameters?: JsonSchema;
  declare readonly strict?: boolean;
  /** The validator that was given as `parameters`. It is not enumerable, and not stored. */
  declare readonly validator?: StandardSchema<Args>;

  constructor(options: ToolSpecificationOptions<Name, Args>) {
    check(isName(options?.name), "A tool needs a name: { name, description, parameters }.");
    const { name, description, parameters, strict } = options;
    checkStrings({ description });
    const misplaced = parameters == null && Object.keys(options).find((key) => /schema/i.test(key));
    check(
      !misplaced,
      `The tool "${name}" has its schema under "${misplaced}"; call that member "parameters".`,
    );
    if (isStandardSchema(parameters) && "validate" in parameters["~standard"])
      Object.defineProperty(this, "validator", { value: parameters });
    assignAndFreeze(this, {
      name,
      description,
      parameters: parameters == null ? null : jsonSchemaOf(`The parameters of "${name}"`, parameters),
      strict: typeof strict === "boolean" ? strict : null,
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
