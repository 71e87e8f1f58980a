// The core is the one validator of a request's parameters. The classes ask it when they are built.
import { misuse } from "../base/values.js";
import type { CommonExports } from "../wasm/instance.js";
import { acquireWriter, releaseWriter } from "../wasm/writer-pool.js";
import { isRefused } from "./status.js";

/** See bindings/writer/validate.c. */
interface ValidationExports extends CommonExports {
  validation_new(kind: number): number;
  validation_free(): void;
}

const KINDS = ["parameters", "tool", "format"] as const;

type Kind = (typeof KINDS)[number];

/** JSON would turn NaN into null, which means "not set", and would fail on a BigInt. */
export function keepingMistakes(_key: string, value: unknown): unknown {
  const isMistake = typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value));
  return isMistake ? String(value) : value;
}

function faultOf(kind: Kind, value: unknown): string | undefined {
  const json = JSON.stringify(value ?? null, keepingMistakes);
  const writer = acquireWriter<ValidationExports>();
  try {
    writer.putWhole(json);
    return isRefused(writer.exports.validation_new(KINDS.indexOf(kind))) ? writer.outputText() : undefined;
  } finally {
    writer.exports.validation_free();
    releaseWriter(writer);
  }
}

export function isValid(kind: Kind, value: unknown): boolean {
  return !faultOf(kind, value);
}

/** Throws a `TypeError` that names what is wrong with `value`. */
export function validate(kind: Kind, value: unknown): void {
  const fault = faultOf(kind, value);
  if (fault) throw misuse(fault);
}
