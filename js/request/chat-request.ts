import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze, check, type Optional } from "../base/values.js";
import type { ChatMessage } from "../model/messages.js";
import { reopen, type StoredChat, store } from "../model/stored.js";
import type { ChatMessageInput } from "../response/message-of.js";
import { requestMessageOf } from "./left-out.js";
import {
  ChatRequestParameters,
  type ChatRequestParametersOptions,
  checkOptionNames,
  LIST_PARAMETERS,
  ParameterValues,
  parametersIn,
  SINGLE_PARAMETERS,
} from "./parameters.js";
import { isReasoning } from "./reasoning.js";

/** A parameter given singly beats the one in `parameters`, and null clears it. */
export type ChatRequestOptions = { messages: readonly ChatMessageInput[] } & Optional<{
  parameters: ChatRequestParametersOptions;
}> &
  ChatRequestParametersOptions;

const requestBuilder = (initial: object) =>
  builderOf(ChatRequest, initial, ["parameters", ...SINGLE_PARAMETERS], ["messages", ...LIST_PARAMETERS]);

/** A conversation so far, and how to answer it. `encodeRequest` writes it for a provider. */
export class ChatRequest extends ParameterValues {
  /** An `LlmResponse` is held as its `AiMessage`. */
  declare readonly messages: readonly ChatMessage[];
  declare readonly parameters: ChatRequestParameters;

  constructor(options: ChatRequestOptions) {
    super();
    check(
      Array.isArray(options?.messages) && options.messages.length,
      "A ChatRequest needs a list of at least one message.",
    );
    const given = parametersIn(options);
    if ("llmweave" in options) {
      // The stored form may have members from a later release, or the application's own under these names.
      if (given.cache !== "auto") given.cache = null;
      if (!isReasoning(given.reasoning ?? {})) given.reasoning = null;
    } else {
      checkOptionNames(options, "messages", "parameters");
    }
    checkOptionNames(options.parameters ?? {});
    const parameters = new ChatRequestParameters({ ...options.parameters, ...given });
    check(
      parameters.toolChoice !== "REQUIRED" || parameters.toolSpecifications?.length,
      "The toolChoice REQUIRED needs a tool in toolSpecifications.",
    );
    const { toolChoice: choice, toolSpecifications: tools } = parameters;
    check(
      typeof choice !== "object" || tools?.some(({ name }) => name === choice.name),
      "The toolChoice names a tool that is not in toolSpecifications.",
    );
    assignAndFreeze(this, {
      messages: Object.freeze(Array.from(options.messages, requestMessageOf)),
      parameters,
      ...parameters,
    });
    recordUnusedOptions(this, options);
  }

  static builder(): Builder<ChatRequestOptions, ChatRequest> {
    return requestBuilder({});
  }

  /** Reopens the stored form, given as text or parsed. */
  static fromJSON(json: unknown): ChatRequest {
    return reopen(ChatRequest, json);
  }

  toBuilder(): Builder<ChatRequestOptions, ChatRequest> {
    return requestBuilder({ messages: this.messages, parameters: this.parameters });
  }

  /** The stored form, which is also what the C library encodes. */
  toJSON(): StoredChat {
    return store(this, { ...this.parameters, messages: this.messages.map((message) => message.toJSON()) });
  }
}
