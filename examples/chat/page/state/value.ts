/** A record that React can watch with `useSyncExternalStore`. */
export class Value<Members extends object> {
  #members: Members;
  readonly #listeners = new Set<() => void>();

  constructor(members: Members) {
    this.#members = members;
  }

  readonly getSnapshot = (): Members => this.#members;

  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  set(changes: Partial<Members>): void {
    const isSame = Object.entries(changes).every(
      ([name, value]) => Reflect.get(this.#members, name) === value,
    );
    if (isSame) return;
    this.#members = { ...this.#members, ...changes };
    for (const listener of this.#listeners) listener();
  }
}
