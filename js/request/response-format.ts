import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze, check, isName } from "../base/values.js";
import { type JsonSchema, jsonSchemaOf } from "../model/json-schema.js";

export const ResponseFormatType = /* @__PURE__ */ Object.freeze({ TEXT: "TEXT", JSON: "JSON" } as const);

export type ResponseFormatType = keyof typeof ResponseFormatType;

export interface NamedSchema {
  readonly name: string;
  readonly schema: JsonSchema;
}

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
  check(isName(name), "jsonSchema needs a name: { name, schema }.");
  return Object.freeze({ name, schema: jsonSchemaOf("jsonSchema.schema", schema) });
}

export class ResponseFormat {
  declare readonly type: ResponseFormatType;
  declare readonly jsonSchema?: NamedSchema;
  declare readonly strict?: boolean;

  constructor(options: ResponseFormatOptions) {
    check(
      Object.hasOwn(ResponseFormatType, options?.type),
      'A ResponseFormat needs the type "TEXT" or "JSON".',
    );
    const { type, jsonSchema } = options;
    check(!("schema" in options), "A ResponseFormat takes its schema as jsonSchema: { name, schema }.");
    check(type === "JSON" || jsonSchema == null, 'A jsonSchema needs the type "JSON".');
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
    return builderOf(ResponseFormat, this, FIELDS);
  }
}
