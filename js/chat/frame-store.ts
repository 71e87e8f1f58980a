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

/** Returns a function that cancels the call. */
function onNextFrame(callback: () => void): () => void {
  let isDue = true;
  function cancel(): void {
    isDue = false;
    clearTimeout(timer);
  }
  function call(): void {
    if (!isDue) return;
    cancel();
    callback();
  }
  const hasFrames = globalThis.requestAnimationFrame?.(call) !== undefined;
  const timer = setTimeout(call, hasFrames ? LONGEST_FRAME_MS : FRAME_MS);
  return cancel;
}

/** A store that gathers a flood of changes into one a frame. */
export class FrameStore<Snapshot> implements Store<Snapshot> {
  readonly #take: () => Snapshot;
  readonly #listeners = new Set<{ listener: (snapshot: Snapshot) => void }>();
  #snapshot: Snapshot;
  #cancelUpdate: (() => void) | undefined;
  /** `repeating`: a listener has made a further change, which waits until all have had this one. */
  #phase: "idle" | "notifying" | "repeating" = "idle";

  constructor(take: () => Snapshot) {
    this.#take = take;
    this.#snapshot = take();
  }

  readonly getSnapshot = (): Snapshot => this.#snapshot;

  readonly subscribe = (listener: (snapshot: Snapshot) => void): (() => void) => {
    const subscription = { listener };
    const unsubscribe = () => void this.#listeners.delete(subscription);
    this.#listeners.add(subscription);
    try {
      listener(this.#snapshot);
    } catch (error) {
      unsubscribe();
      throw error;
    }
    return unsubscribe;
  };

  updateInNextFrame(): void {
    this.#cancelUpdate ??= onNextFrame(() => this.update());
  }

  update(): void {
    this.#cancelUpdate?.();
    this.#cancelUpdate = undefined;
    if (this.#phase !== "idle") {
      this.#phase = "repeating";
      return;
    }
    const snapshot = this.#take();
    if (snapshot === this.#snapshot) return;
    this.#snapshot = snapshot;
    if (this.#notify(snapshot) === "repeating") this.update();
  }

  /** Returns the phase in which the listeners left the store. */
  #notify(snapshot: Snapshot): string {
    this.#phase = "notifying";
    // A copy, since whoever subscribes meanwhile has had this snapshot.
    for (const subscription of [...this.#listeners]) {
      // One listener's exception is reported, and harms neither the others nor the run.
      if (this.#listeners.has(subscription)) (async () => subscription.listener(snapshot))();
    }
    const phase = this.#phase;
    this.#phase = "idle";
    return phase;
  }
}
