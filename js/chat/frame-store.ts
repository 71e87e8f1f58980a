/** What React's `useSyncExternalStore`, Svelte's `$store` and a Vue ref need. Neither uses `this`. */
export interface Store<Snapshot> {
  /** Calls `listener` at once, and after each change. Returns a function that ends this. */
  subscribe(listener: (snapshot: Snapshot) => void): () => void;
  /** The same object until something changes. */
  getSnapshot(): Snapshot;
}

const FRAME_MS = 16;
/** A hidden tab has no frames. */
const LONGEST_FRAME_MS = 250;

function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    const hasFrames = globalThis.requestAnimationFrame?.(resolve) !== undefined;
    setTimeout(resolve, hasFrames ? LONGEST_FRAME_MS : FRAME_MS);
  });
}

/** A store whose snapshot changes at most once a frame. */
export class FrameStore<Snapshot> implements Store<Snapshot> {
  readonly #take: () => Snapshot;
  readonly #listeners = new Set<{ listener: (snapshot: Snapshot) => void }>();
  #snapshot: Snapshot;
  /** The rest of a frame that has had its change. */
  #frame: Promise<unknown> | undefined;
  #nextChange: Promise<Snapshot> | undefined;

  constructor(take: () => Snapshot) {
    this.#take = take;
    this.#snapshot = take();
  }

  readonly getSnapshot = (): Snapshot => this.#snapshot;

  readonly subscribe = (listener: (snapshot: Snapshot) => void): (() => void) => {
    const subscription = { listener };
    this.#listeners.add(subscription);
    listener(this.#snapshot);
    return () => void this.#listeners.delete(subscription);
  };

  /** Takes a snapshot now, or in the next frame if this one has had one. */
  update(): Snapshot | Promise<Snapshot> {
    if (!this.#frame) return this.#change();
    this.#nextChange ??= this.#frame.then(() => this.#change());
    return this.#nextChange;
  }

  #change(): Snapshot {
    this.#nextChange = undefined;
    this.#frame = nextFrame().then(() => {
      if (!this.#nextChange) this.#frame = undefined;
    });
    const snapshot = this.#take();
    if (snapshot === this.#snapshot) return snapshot;
    this.#snapshot = snapshot;
    // One listener's exception is reported, and harms neither the others nor the run.
    for (const { listener } of this.#listeners) (async () => listener(snapshot))();
    return snapshot;
  }
}
