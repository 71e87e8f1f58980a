import { type Builder, builderOf } from "../base/builder.js";
import { assignAndFreeze, check, checkStrings, type Optional } from "../base/values.js";
import { AiMessage } from "./ai-message.js";
import { TokenUsage } from "./token-usage.js";
import { FinishReason } from "./types.js";

type SharedOptions = Optional<{
  id: string;
  modelName: string;
  tokenUsage: TokenUsage;
  finishReason: FinishReason;
}>;

/** The members of a `ChatResponseMetadata`. */
export type ChatResponseMetadataOptions = SharedOptions &
  Optional<{ providerFinishReason: string; interrupted: boolean }>;

/** A member given singly beats the one in `metadata`. */
export type ChatResponseOptions = { aiMessage: AiMessage } & SharedOptions &
  Optional<{ metadata: ChatResponseMetadataOptions }>;

const SHARED = ["id", "modelName", "tokenUsage", "finishReason"] as const;

export function checkEnding({ tokenUsage, finishReason }: SharedOptions): void {
  check(tokenUsage == null || tokenUsage instanceof TokenUsage, "tokenUsage must be a TokenUsage.");
  check(
    finishReason == null || Object.hasOwn(FinishReason, finishReason),
    "finishReason must be a FinishReason.",
  );
}

/** All of a `ChatResponse` but its message: the id, the model, the counts and the finish. */
export class ChatResponseMetadata {
  declare readonly id?: string;
  declare readonly modelName?: string;
  declare readonly tokenUsage?: TokenUsage;
  declare readonly finishReason?: FinishReason;
  /** The provider's own word. */
  declare readonly providerFinishReason?: string;
  /** Cut short by the user or a timeout. */
  declare readonly interrupted: boolean;

  constructor(options: ChatResponseMetadataOptions = {}) {
    const { id, modelName, tokenUsage, finishReason, providerFinishReason, interrupted } = options;
    checkStrings({ id, modelName, providerFinishReason });
    checkEnding(options);
    assignAndFreeze(this, {
      id,
      modelName,
      tokenUsage,
      finishReason,
      providerFinishReason,
      interrupted: !!interrupted,
    });
  }

  static builder(): Builder<ChatResponseMetadataOptions, ChatResponseMetadata> {
    return new ChatResponseMetadata().toBuilder();
  }

  toBuilder(): Builder<ChatResponseMetadataOptions, ChatResponseMetadata> {
    return builderOf<ChatResponseMetadataOptions, ChatResponseMetadata>(ChatResponseMetadata, this, [
      ...SHARED,
      "providerFinishReason",
      "interrupted",
    ]);
  }
}

const responseBuilder = (initial: object) =>
  builderOf(ChatResponse, initial, [...SHARED, "aiMessage", "metadata"]);

/** An answer and how it ended. */
export class ChatResponse {
  declare readonly aiMessage: AiMessage;
  declare readonly metadata: ChatResponseMetadata;
  declare readonly id?: string;
  declare readonly modelName?: string;
  declare readonly tokenUsage?: TokenUsage;
  declare readonly finishReason?: FinishReason;

  constructor(options: ChatResponseOptions) {
    check(options?.aiMessage instanceof AiMessage, "A ChatResponse needs an AiMessage as aiMessage.");
    const shared = Object.fromEntries(
      SHARED.map((name) => [name, options[name] === undefined ? options.metadata?.[name] : options[name]]),
    );
    const metadata = new ChatResponseMetadata({ ...options.metadata, ...shared });
    assignAndFreeze(this, { aiMessage: options.aiMessage, metadata, ...shared });
  }

  static builder(): Builder<ChatResponseOptions, ChatResponse> {
    return responseBuilder({});
  }

  toBuilder(): Builder<ChatResponseOptions, ChatResponse> {
    return responseBuilder({ aiMessage: this.aiMessage, metadata: this.metadata });
  }
}
