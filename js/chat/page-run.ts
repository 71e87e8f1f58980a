import { frozenTree } from "../base/values.js";
import { LlmError } from "../model/error.js";
import type { ChatMessage } from "../model/messages.js";
import { messageOf as reasonOf } from "../read/failures.js";
import type { RunMessage } from "../read/history.js";
import type { StreamOptions } from "../read/options.js";
import { APPROVAL_EVENT, type RunEvent } from "../read/run-event.js";
import type { Body, SourceContext } from "../read/source.js";
import { LlmStream, markAsReplay } from "../read/stream.js";
import type { Connect } from "./types.js";

/** How a run ended. */
export interface Outcome {
  readonly error?: LlmError | undefined;
  readonly interrupted?: boolean | undefined;
}

export interface PageRunOptions {
  /** The chat before the run. */
  readonly messages: readonly ChatMessage[];
  /** Starts the run. Without it, the run is one that exists, and is read from its start. */
  readonly request: Connect | undefined;
  readonly rejoin: Connect | undefined;
  readonly streamOptions: StreamOptions;
  onChange(): void;
}

const NO_RUN = 204;

const statusOf = (body: Body) => (body as Partial<Response> | undefined)?.status ?? 200;

/** A provider's 409 may pass, but the page's own server means what it says. */
function withRetryAdvice(body: Body): Body {
  const status = statusOf(body);
  if (status < 400 || status >= 500 || status === 408 || status === 429) return body;
  const response = body as Response;
  const headers = [...(response.headers ?? []), ["x-should-retry", "false"]];
  return { status, headers, body: response.body, bodyUsed: response.bodyUsed } as unknown as Response;
}

/** One run as a page reads it, over however many connections. */
export class PageRun {
  readonly events: RunEvent[] = [];
  /** Undefined until `read` has called the application's `request`. */
  stream: LlmStream | undefined;
  hasBegun = false;
  isReconnecting: boolean;
  readonly #options: PageRunOptions;
  readonly #aborter = new AbortController();
  #isMissing = false;

  constructor(options: PageRunOptions) {
    this.#options = options;
    this.isReconnecting = !options.request;
  }

  messages(): RunMessage[] {
    return this.stream?.messages() ?? [];
  }

  hangUp(): void {
    this.#aborter.abort();
  }

  /** Never rejects. It gives undefined if there was no run to rejoin. */
  async read(): Promise<Outcome | undefined> {
    const { request, rejoin, streamOptions, onChange } = this.#options;
    try {
      this.stream = new LlmStream((context: SourceContext) => this.#connect(context), {
        ...streamOptions,
        retries: streamOptions.retries ?? (rejoin ? undefined : 0),
        signal: this.#aborter.signal,
        throwOnError: false,
      });
      if (!request) markAsReplay(this.stream);
      for await (const { partial, event, data } of this.stream) {
        if (partial) this.hasBegun = true;
        if (event && event !== APPROVAL_EVENT) this.events.push(frozenTree({ event, data }));
        onChange();
      }
      return this.#isMissing ? undefined : await this.stream.final();
    } catch (cause) {
      return { error: new LlmError(reasonOf(cause), { cause }) };
    }
  }

  async #connect(context: SourceContext): Promise<Body> {
    const { messages, request, rejoin } = this.#options;
    // Asking again would start a second run.
    if (request && !context.lastEventId) return withRetryAdvice(await request({ ...context, messages }));
    if (!rejoin) return "";
    this.#setReconnecting(true);
    const body = await rejoin({ ...context, messages });
    if (statusOf(body) === NO_RUN && !context.lastEventId) {
      this.#isMissing = true;
      this.hangUp();
    } else if (statusOf(body) === 200 && !context.signal.aborted) {
      this.#setReconnecting(false);
    }
    return withRetryAdvice(body);
  }

  #setReconnecting(isReconnecting: boolean): void {
    this.isReconnecting = isReconnecting;
    this.#options.onChange();
  }
}
