import { type Builder, builderOf } from "../base/builder.js";
import { assignAndFreeze, check, isObject, type Optional } from "../base/values.js";
import { checkEnding } from "./chat-response.js";
import type { TokenUsage } from "./token-usage.js";
import type { FinishReason } from "./types.js";

type Metadata = Readonly<Record<string, unknown>>;

/** The members of a `ModelResponse`. */
export type ModelResponseOptions<T> = { content: T } & Optional<{
  tokenUsage: TokenUsage;
  finishReason: FinishReason;
  metadata: Metadata;
}>;

const FIELDS = ["content", "tokenUsage", "finishReason", "metadata"] as const;

function isOptions(value: unknown): value is ModelResponseOptions<unknown> {
  const isPlain = isObject(value) && Object.getPrototypeOf(value) === Object.prototype;
  return (
    isPlain && "content" in value && Object.keys(value).every((key) => FIELDS.some((field) => field === key))
  );
}

/** Any result of a model, with its usage. It is LangChain4j's `Response<T>`. */
export class ModelResponse<T> {
  declare readonly content: T;
  declare readonly tokenUsage?: TokenUsage;
  declare readonly finishReason?: FinishReason;
  declare readonly metadata: Metadata;

  /** A lone plain object with `content` and no other members than these is taken as options. */
  constructor(options: ModelResponseOptions<T>);
  constructor(
    content: T,
    tokenUsage?: TokenUsage | null,
    finishReason?: FinishReason | null,
    metadata?: Metadata | null,
  );
  constructor(...values: [unknown, (TokenUsage | null)?, (FinishReason | null)?, (Metadata | null)?]) {
    const [first, ...rest] = values;
    const { content, tokenUsage, finishReason, metadata } =
      !rest.length && isOptions(first)
        ? first
        : { content: first, tokenUsage: rest[0], finishReason: rest[1], metadata: rest[2] };
    check(content != null, "A ModelResponse needs content.");
    check(isObject(metadata ?? {}), "metadata must be an object.");
    checkEnding({ tokenUsage, finishReason });
    assignAndFreeze(this, {
      content: Array.isArray(content) ? Object.freeze([...content]) : content,
      tokenUsage,
      finishReason,
      metadata: Object.freeze({ ...metadata }),
    });
  }

  /** Unlike the constructor, it never takes `content` for options. */
  static from<T>(
    content: T,
    tokenUsage?: TokenUsage | null,
    finishReason?: FinishReason | null,
    metadata?: Metadata | null,
  ): ModelResponse<T> {
    return new ModelResponse(content, tokenUsage, finishReason, metadata);
  }

  static builder<T>(): Builder<ModelResponseOptions<T>, ModelResponse<T>> {
    return builderOf<ModelResponseOptions<T>, ModelResponse<T>>(ModelResponse, { content: null }, FIELDS);
  }

  toBuilder(): Builder<ModelResponseOptions<T>, ModelResponse<T>> {
    return builderOf<ModelResponseOptions<T>, ModelResponse<T>>(ModelResponse, this, FIELDS);
  }
}
