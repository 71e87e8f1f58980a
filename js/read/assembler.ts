import { misuse } from "../base/values.js";
import { Aggregate } from "../decode/aggregate.js";
import { type ChunkRecord, ChunkType, type Ending } from "../decode/chunk-record.js";
import type { LiveTurn } from "../decode/live-turn.js";
import { toolResultOf } from "../decode/run-records.js";
import type { StandardSchema } from "../model/standard-schema.js";
import { TokenUsage } from "../model/token-usage.js";
import { partialChunkOf } from "../response/chunk.js";
import { LlmResponse } from "../response/llm-response.js";
import { History, type RunMessage } from "./history.js";
import { validate } from "./schema.js";
import type { Stopwatch } from "./timing.js";
import { setError, type Turn } from "./turn.js";

const newResponse = () => new LlmResponse();

/** A last record, once an assembler has taken it. */
interface EndedRecord extends ChunkRecord {
  turn?: Turn;
}

export function turnOf(record: EndedRecord): Turn | undefined {
  return record.ending && record.turn;
}

/** For a record that an assembler has taken. */
export function chunkOf(record: ChunkRecord): LlmResponse {
  return turnOf(record)?.last ?? partialChunkOf(record);
}

/** Gives each candidate its `object`, unless its text has turned out not to be JSON. */
function setObjects(response: LlmResponse, live: LiveTurn): void {
  for (const candidate of [response, ...(response.candidates ?? [])]) {
    const answer = live.valueAt(candidate.candidateIndex ?? 0);
    if (!answer.fault && answer.snapshot.value !== undefined) candidate.object = answer.snapshot.value;
  }
}

/** Folds a body's records into its turns. */
export class Assembler {
  latestTurn: Turn | undefined;
  readonly history = new History();
  /** False where nobody takes the chunks, so that a turn's aggregate can stand in for its last one. */
  makesLastChunk = true;
  readonly #schema: StandardSchema | undefined;
  readonly #stopwatch: Stopwatch | undefined;
  #aggregate: Aggregate | undefined;

  constructor(schema: StandardSchema | undefined, stopwatch?: Stopwatch) {
    this.#schema = schema;
    this.#stopwatch = stopwatch;
  }

  /** What a relay calls this stream. */
  get streamId(): string {
    return this.history.streamId;
  }

  /** An asynchronous schema may change the turn that `record` ends until the promise resolves. */
  add(record: EndedRecord): Promise<void> | undefined {
    if (record.info?.pendingVerdict)
      throw misuse(
        `The schema of "${record.info.name}" validates asynchronously; use readStream, which can wait for it.`,
      );
    const { streamId } = record.identity as { streamId?: string };
    if (streamId) this.history.setStreamId(streamId);
    if (record.type === ChunkType.toolResult) this.history.addResult(toolResultOf(record));
    else if (record.type === ChunkType.event) this.history.addEvent(JSON.parse(record.text));
    else if (record.args && !record.candidate) this.history.setArgsSoFar(record.part, record.args);
    this.#aggregate ??= new Aggregate(newResponse);
    this.#aggregate.add(record);
    return record.ending && this.#endTurn(record, record.ending, this.#aggregate);
  }

  /** The latest turn that has a part, or has ended. */
  snapshot(): LlmResponse {
    if (this.latestTurn && !this.#aggregate?.hasParts) return this.latestTurn.response;
    return this.#aggregate?.snapshot() ?? new LlmResponse({ partial: true });
  }

  messages(): RunMessage[] {
    return this.history.messages(this.#aggregate?.snapshot());
  }

  get totalUsage(): TokenUsage | undefined {
    return TokenUsage.sum(this.history.usage, this.#aggregate?.usage?.tokenUsage);
  }

  #endTurn(record: EndedRecord, { members, error, live }: Ending, aggregate: Aggregate) {
    // A run's turn has been through its own stream's assembler.
    const isNew = !record.turn;
    if (!record.turn) {
      const response = aggregate.final(members);
      record.turn = { last: this.makesLastChunk ? aggregate.lastChunk(members) : response, response };
    }
    const { turn } = record;
    this.#aggregate = undefined;
    this.latestTurn = turn;
    if (isNew && error) setError(turn, error);
    this.history.addTurn(turn.response, this.#stopwatch?.turnTiming);
    if (!isNew || !live) return;
    setObjects(turn.last, live);
    setObjects(turn.response, live);
    return this.#schema && validate(turn, live, this.#schema);
  }
}
