import type { ChunkRecord } from "../decode/chunk-record.js";

/** Records that have arrived. Each is assembled, and then delivered. */
export class RecordQueue {
  #records: ChunkRecord[] = [];
  #assembled = 0;
  #delivered = 0;

  /** How many are not yet delivered. */
  get length(): number {
    return this.#records.length - this.#delivered;
  }

  /** Takes over `records`. */
  add(records: ChunkRecord[]): void {
    if (this.length) {
      for (const record of records) this.#records.push(record);
    } else {
      this.#records = records;
      this.#assembled = this.#delivered = 0;
    }
  }

  /** The next record to assemble, which then counts as assembled. */
  takeUnassembled(): ChunkRecord | undefined {
    return this.#assembled < this.#records.length ? this.#records[this.#assembled++] : undefined;
  }

  get hasAssembled(): boolean {
    return this.#delivered < this.#assembled;
  }

  peek(): ChunkRecord | undefined {
    return this.length ? this.#records[this.#delivered] : undefined;
  }

  /** The next record, which has been assembled. */
  deliver(): ChunkRecord {
    return this.#records[this.#delivered++] as ChunkRecord;
  }

  /** Drops the records that nobody will take. */
  dropAssembled(): void {
    this.#delivered = this.#assembled;
  }

  /** Drops all that are not assembled, and `more` before them. */
  truncate(more = 0): void {
    this.#assembled = Math.max(this.#delivered, this.#assembled - more);
    this.#records.length = this.#assembled;
  }
}
