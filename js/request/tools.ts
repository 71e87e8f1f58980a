import { type Builder, builderOf } from "../base/builder.js";
import { assignAndFreeze, check, checkStrings, isName, type Optional } from "../base/values.js";
import { type JsonSchema, jsonSchemaOf } from "./json-schema.js";

export const ToolChoice = /* @__PURE__ */ Object.freeze({
  AUTO: "AUTO",
  REQUIRED: "REQUIRED",
  NONE: "NONE",
} as const);

export type ToolChoice = keyof typeof ToolChoice;

export type ToolSpecificationOptions = { name: string } & Optional<{
  description: string;
  parameters: JsonSchema;
}>;

const FIELDS = ["name", "description", "parameters"] as const;

/** A tool that the model may call. Wherever one is taken, a plain object will do. */
export class ToolSpecification {
  declare readonly name: string;
  declare readonly description?: string;
  declare readonly parameters?: JsonSchema;

  constructor(options: ToolSpecificationOptions) {
    check(isName(options?.name), "A tool needs a name: { name, description, parameters }.");
    const { name, description, parameters } = options;
    checkStrings({ description });
    const misplaced = parameters == null && Object.keys(options).find((key) => /schema/i.test(key));
    check(
      !misplaced,
      `The tool "${name}" has its schema under "${misplaced}"; call that member "parameters".`,
    );
    assignAndFreeze(this, {
      name,
      description,
      parameters: parameters == null ? null : jsonSchemaOf(`The parameters of "${name}"`, parameters),
    });
  }

  static builder(): Builder<ToolSpecificationOptions, ToolSpecification> {
    return builderOf(ToolSpecification, {}, FIELDS);
  }

  toBuilder(): Builder<ToolSpecificationOptions, ToolSpecification> {
    return builderOf(ToolSpecification, this, FIELDS);
  }
}
