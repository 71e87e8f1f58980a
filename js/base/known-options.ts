import { isObject, misuse } from "./values.js";

/** A misspelt option would be ignored, and what it asks for, such as validation, would not happen. */
export function checkKnownOptions(owner: string, options: unknown, known: readonly string[]): void {
  if (!isObject(options)) throw misuse(`${owner} takes its options as an object; got ${String(options)}.`);
  for (const name of Object.keys(options)) {
    if (options[name] !== undefined && !known.includes(name))
      throw misuse(`${owner} has no option "${name}"; use one of ${known.join(", ")}.`);
  }
}
