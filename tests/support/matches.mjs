import assert from "node:assert/strict";
import { inspect, isDeepStrictEqual } from "node:util";

function mismatch(actual, expected, path) {
  const unless = (isRight) =>
    isRight
      ? undefined
      : `${path} is ${inspect(actual, { depth: 6 })}, not ${inspect(expected, { depth: 6 })}`;
  if (expected === null) return unless(actual === undefined || actual === null);
  if (expected instanceof RegExp) return unless(typeof actual === "string" && expected.test(actual));
  if (typeof expected !== "object") return unless(Object.is(actual, expected));
  if (expected.$json) return unless(actual && isDeepStrictEqual(JSON.parse(actual), expected.$json));
  if (typeof actual !== "object" || !actual) return unless(false);
  if (expected.$includes) {
    return unless(expected.$includes.every((item) => actual.some((found) => !mismatch(found, item, path))));
  }
  if (Array.isArray(expected) && actual.length !== expected.length) return unless(false);
  if (path.endsWith(".args")) return unless(isDeepStrictEqual(actual, expected));
  return Object.entries(expected)
    .map(([key, value]) => mismatch(actual[key], value, `${path}.${key}`))
    .find(Boolean);
}

/** Compares the members that `expected` names, as tests/fixtures/README.md describes. */
export function assertMatches(actual, expected, label = "result") {
  const fault = mismatch(actual, expected, label);
  if (fault) assert.fail(fault);
}
