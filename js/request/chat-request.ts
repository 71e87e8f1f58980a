import { type Builder, builderOf } from "../base/builder.js";
import { recordUnusedOptions } from "../base/unused-options.js";
import { assignAndFreeze, check, type Optional } from "../base/values.js";
import type { ChatMessage } from "../model/messages.js";
import { reopen, type StoredChat, store } from "../model/stored.js";
import type { ChatMessageInput } from "../response/message-of.js";
import {
  ChatRequestParameters,
  type ChatRequestParametersOptions,
  LIST_PARAMETERS,
  PARAMETERS,
  ParameterValues,
  SINGLE_PARAMETERS,
  validateParameters,
} from "./parameters.js";
import { parametersOf, requestMessageOf } from "./stored-request.js";
import { isValid } from "./validate.js";

/** A parameter given singly beats the one in `parameters`, and null clears it. */
export type ChatRequestOptions = { messages: readonly ChatMessageInput[] } & Optional<{
  parameters: ChatRequestParametersOptions;
}> &
  ChatRequestParametersOptions;

const requestBuilder = (initial: object) =>
  builderOf(ChatRequest, initial, ["parameters", ...SINGLE_PARAMETERS], ["messages", ...LIST_PARAMETERS]);

const LATER_PARAMETERS = ["cache", "reasoning", "seed", "parallelToolCalls"];

/** The stored form may have members from a later release, or the application's own under names that came later. */
function knownOf(stored: ChatRequestParametersOptions): ChatRequestParametersOptions {
  const isKnown = ([name, value]: [string, unknown]) =>
    LATER_PARAMETERS.includes(name)
      ? isValid("parameters", { [name]: value })
      : (PARAMETERS as readonly string[]).includes(name);
  return Object.fromEntries(Object.entries(stored).filter(isKnown));
}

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
    const given = parametersOf(options);
    const parameters = new ChatRequestParameters("llmweave" in options ? knownOf(given) : given);
    if (parameters.toolChoice) validateParameters(parameters, { messages: [] });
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
