const unused = /* @__PURE__ */ new WeakMap<object, string[]>();

/** Records the options that did not become members of `value`, so that a request can warn of them. */
export function recordUnusedOptions(value: object, options: object): void {
  const entries = Object.entries(options);
  // A function, such as a tool's own `execute`, was never meant for the model.
  const names = entries.flatMap(([name, given]) =>
    given && typeof given !== "function" && !(name in value) ? name : [],
  );
  if (names.length) unused.set(value, names);
}

export function unusedOptionsOf(value: object | undefined): string[] {
  return (value && unused.get(value)) ?? [];
}
