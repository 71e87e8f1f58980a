import type { ArgsOf, Tool } from "../decode/tool-check.js";
import type { ToolExecutionRequest } from "../model/ai-message.js";
import type { LlmError } from "../model/error.js";
import type { ChatMessage, ToolExecutionResultOptions, UserMessage } from "../model/messages.js";
import type { StandardSchema } from "../model/standard-schema.js";
import type { TokenUsage } from "../model/token-usage.js";
import type { StreamOptions } from "../read/options.js";
import type { RunEvent } from "../read/run-event.js";
import type { Body, SourceContext } from "../read/source.js";
import type { SoFar } from "../read/stream.js";
import type { ChatMessageInput } from "../response/message-of.js";
import type { Store } from "./frame-store.js";

/** What a chat's functions `request` and `rejoin` are given. */
export interface ChatContext extends SourceContext {
  /** The whole chat before the run. */
  messages: readonly ChatMessage[];
}

export type Connect = (context: ChatContext) => Body | PromiseLike<Body>;

/** A call that the page must answer. With the option `tools`, its `name` tells the type of its `args`. */
export type WaitingCall<Tools extends Tool = Tool> = Tools extends Tool
  ? ToolExecutionRequest & {
      readonly name: Tools["name"];
      readonly args: ArgsOf<Tools>;
      /** It waits for `{ id, approved }`, not for a result. */
      readonly needsApproval: boolean;
    }
  : never;

/** A call whose arguments are still arriving. */
export type PartialCall<Tools extends Tool = Tool> = Tools extends Tool
  ? { readonly id: string; readonly name: Tools["name"]; readonly args?: SoFar<ArgsOf<Tools>> }
  : never;

/** The options of `createChat`. */
export interface ChatOptions<T = unknown, Tools extends Tool = Tool>
  extends Omit<StreamOptions, "signal" | "throwOnError" | "tools" | "schema"> {
  /** Starts a run that answers `messages`. */
  request: Connect;
  /** Reads the latest run again, from after `lastEventId` if that is set. Status 204 says there is none. */
  rejoin?: Connect | undefined;
  /** Stops a run that outlives its connection. `chat.stop()` calls it, and ignores its failure. */
  stop?: (() => unknown) | undefined;
  /** Called once for each waiting call that needs no approval. What it returns, if anything, is the result. */
  onToolCall?: ((call: WaitingCall<Tools>) => unknown) | undefined;
  /** They validate and type the `args` of calls. A call of any other tool still waits, unchecked. */
  tools?: readonly Tools[] | undefined;
  /** Validates and types the snapshot's `object`. */
  schema?: StandardSchema<T> | undefined;
  /** Stored messages to start from. */
  messages?: readonly ChatMessageInput[] | undefined;
}

/** `sending`: nothing has arrived yet. `waiting`: for answers to `waitingCalls`. */
export type ChatStatus = "ready" | "sending" | "streaming" | "waiting" | "stopped" | "error";

/** A chat's state at one moment. What has not changed since the last one keeps its identity. */
export interface ChatSnapshot<T = unknown, Tools extends Tool = Tool> {
  /** With the one that is arriving. */
  readonly messages: readonly ChatMessage[];
  readonly status: ChatStatus;
  /** The chat is trying `rejoin`, and has no connection yet. */
  readonly isReconnecting: boolean;
  readonly error: LlmError | undefined;
  /** Of the latest run, as are `usage` and `object`. */
  readonly events: readonly RunEvent[];
  readonly usage: TokenUsage | undefined;
  /** With `schema` or `partialJson`: the answer as a JSON value, so far. */
  readonly object: SoFar<T> | undefined;
  readonly partialCalls: readonly PartialCall<Tools>[];
  readonly waitingCalls: readonly WaitingCall<Tools>[];
}

/** Resolves when the run has ended, however it has. Undefined if none began, as when one is under way. */
export type Started<T = unknown, Tools extends Tool = Tool> = Promise<ChatSnapshot<T, Tools>> | undefined;

/** No function of a chat uses `this`. */
export interface Chat<T = unknown, Tools extends Tool = Tool> extends Store<ChatSnapshot<T, Tools>> {
  send(message: ConstructorParameters<typeof UserMessage>[0]): Started<T, Tools>;
  /** Answers a waiting call. The run goes on when all have their answers. */
  answer(result: ToolExecutionResultOptions): Started<T, Tools>;
  /** Asks again, without the last answer, which stays on show until the new one has content. */
  retry(): Started<T, Tools>;
  /** Reads the latest run from its start, in place of what this chat has of it. */
  rejoin(): Started<T, Tools>;
  /** Replaces the whole chat. It hangs up on a run that is under way, without calling the option `stop`. */
  setMessages(messages: readonly ChatMessageInput[]): void;
  stop(): void;
}
