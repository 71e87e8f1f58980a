import type { ChunkRecord } from "../decode/chunk-record.js";
import { settleVerdict, type Verdict } from "../decode/tool-check.js";
import type { Producer } from "./flow.js";

const UNCHECKED: Verdict = { issues: [{ message: "The stream was stopped before the call was validated." }] };

type State =
  | { phase: "passing" }
  | { phase: "waiting" | "ready"; batch: ChunkRecord[] }
  | { phase: "failed"; error: unknown };

/** Holds a batch back while a tool's asynchronous schema has one of its calls. */
export class AwaitedVerdicts implements Producer {
  readonly #producer: Producer;
  readonly #wake: () => void;
  #state: State = { phase: "passing" };
  #isStopped = false;

  constructor(producer: Producer, wake: () => void) {
    this.#producer = producer;
    this.#wake = wake;
  }

  get isDone(): boolean {
    return this.#state.phase === "passing" && this.#producer.isDone;
  }

  get isRun(): boolean {
    return this.#producer.isRun;
  }

  poll(): ChunkRecord[] | undefined {
    if (this.#state.phase === "passing") {
      const batch = this.#producer.poll();
      if (!batch?.some(({ info }) => info?.pendingVerdict)) return batch;
      this.#await(batch);
    }
    const state = this.#state;
    if (state.phase === "failed") throw state.error;
    if (state.phase === "passing" || (state.phase === "waiting" && !this.#isStopped)) return undefined;
    for (const { info } of state.batch) if (info?.pendingVerdict) settleVerdict(info, UNCHECKED);
    this.#state = { phase: "passing" };
    return state.batch;
  }

  stop(reason?: unknown): void {
    this.#isStopped = true;
    if (!this.#producer.isDone) this.#producer.stop(reason);
  }

  close(): void {
    this.#producer.close();
  }

  #await(batch: ChunkRecord[]): void {
    const waiting: State = { phase: "waiting", batch };
    this.#state = waiting;
    const settling = batch.map(async ({ info }) => {
      const verdict = await info?.pendingVerdict;
      if (verdict && info?.pendingVerdict) settleVerdict(info, verdict);
    });
    Promise.all(settling)
      .then(
        (): State => ({ phase: "ready", batch }),
        (error): State => ({ phase: "failed", error }),
      )
      .then((next) => {
        if (this.#state !== waiting) return;
        this.#state = next;
        this.#wake();
      });
  }
}
