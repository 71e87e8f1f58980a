import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze } from "../base/values.js";
import { type JsonSchema, jsonSchemaOf, validatorOf } from "../model/json-schema.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { validate } from "./validate.js";

/** Whether an answer is to be text or JSON. */
export const ResponseFormatType = /* @__PURE__ */ Object.freeze({ TEXT: "TEXT", JSON: "JSON" } as const);

export type ResponseFormatType = keyof typeof ResponseFormatType;

/** A JSON Schema, with the name that some APIs need for it. */
export interface NamedSchema {
  readonly name: string;
  readonly schema: JsonSchema;
}

/** The members of a `ResponseFormat`. A Standard Schema also validates and types the answer. */
export interface ResponseFormatOptions {
  type: ResponseFormatType;
  jsonSchema?: NamedSchema | null | undefined;
  /** Has the API hold the answer to the schema, where it does not always. */
  strict?: boolean | null | undefined;
}

const FIELDS = ["type", "jsonSchema", "strict"] as const;

/** Made on first use: a static field would keep this class in every bundle. */
const constants: { TEXT?: ResponseFormat; JSON?: ResponseFormat } = {};

function namedSchema({ name, schema }: NamedSchema): NamedSchema {
  return Object.freeze({ name, schema: jsonSchemaOf("jsonSchema.schema", schema) });
}

/** Asks for the answer as text or as JSON, perhaps held to a schema. */
export class ResponseFormat {
  declare readonly type: ResponseFormatType;
  declare readonly jsonSchema?: NamedSchema;
  declare readonly strict?: boolean;
  /** The validator that was given as the schema. It is not enumerable, and not stored. */
  declare readonly validator?: StandardSchema;

  constructor(options: ResponseFormatOptions) {
    const named = options?.jsonSchema;
    // A schema of any kind is checked as it is converted.
    validate(
      "format",
      named?.schema == null ? options : { ...options, jsonSchema: { ...named, schema: {} } },
    );
    const { type, jsonSchema } = options;
    const validator = validatorOf(options, jsonSchema?.schema);
    if (validator) Object.defineProperty(this, "validator", { value: validator });
    // OpenAI has `strict` beside the schema's name, so it is taken there too.
    const given = { ...jsonSchema, ...options, name: null, schema: null };
    assignAndFreeze(this, {
      type,
      jsonSchema: jsonSchema == null ? null : namedSchema(jsonSchema),
      strict: typeof given.strict === "boolean" ? given.strict : null,
    });
    recordUnusedOptions(this, given);
  }

  static get TEXT(): ResponseFormat {
    constants.TEXT ??= new ResponseFormat({ type: "TEXT" });
    return constants.TEXT;
  }

  /** Any JSON. */
  static get JSON(): ResponseFormat {
    constants.JSON ??= new ResponseFormat({ type: "JSON" });
    return constants.JSON;
  }

  static builder(): Builder<ResponseFormatOptions, ResponseFormat> {
    return builderOf(ResponseFormat, {}, FIELDS);
  }

  toBuilder(): Builder<ResponseFormatOptions, ResponseFormat> {
    const jsonSchema = this.jsonSchema && {
      ...this.jsonSchema,
      schema: this.validator ?? this.jsonSchema.schema,
    };
    return builderOf(ResponseFormat, { ...this, jsonSchema }, FIELDS);
  }
}
