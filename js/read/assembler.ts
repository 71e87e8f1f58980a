import { Aggregate } from "../decode/aggregate.js";
import type { ChunkRecord, Ending } from "../decode/chunk-record.js";
import type { LiveTurn } from "../decode/live-turn.js";
import { partialChunkOf } from "../response/chunk.js";
import { LlmResponse } from "../response/llm-response.js";
import { type StandardSchema, validate } from "./schema.js";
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
  readonly #schema: StandardSchema | undefined;
  #aggregate: Aggregate | undefined;

  constructor(schema: StandardSchema | undefined) {
    this.#schema = schema;
  }

  /** An asynchronous schema may change the turn that `record` ends until the promise resolves. */
  add(record: EndedRecord): Promise<void> | undefined {
    this.#aggregate ??= new Aggregate(newResponse);
    this.#aggregate.add(record);
    return record.ending && this.#endTurn(record, record.ending, this.#aggregate);
  }

  /** The latest turn that has a part, or has ended. */
  snapshot(): LlmResponse {
    if (this.latestTurn && !this.#aggregate?.hasParts) return this.latestTurn.response;
    return this.#aggregate?.snapshot() ?? new LlmResponse({ partial: true });
  }

  #endTurn(record: EndedRecord, { members, error, live }: Ending, aggregate: Aggregate) {
    const turn = { last: aggregate.lastChunk(members), response: aggregate.final(members) };
    this.#aggregate = undefined;
    this.latestTurn = record.turn = turn;
    if (error) setError(turn, error);
    if (!live) return;
    setObjects(turn.last, live);
    setObjects(turn.response, live);
    return this.#schema && validate(turn, live, this.#schema);
  }
}
