import type { SchemaIssue } from "./error.js";

type PathStep = PropertyKey | { readonly key: PropertyKey };

interface Failure {
  readonly issues: readonly {
    readonly message: string;
    readonly path?: readonly PathStep[] | undefined;
  }[];
}

export type Validation = { readonly value: unknown; readonly issues?: undefined } | Failure;

/** What this library needs of https://standardschema.dev. */
export interface StandardSchema<T = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => Validation | Promise<Validation>;
    readonly types?: { readonly output: T } | undefined;
  };
}

function keyOf(step: PathStep): string | number {
  const key = typeof step === "object" ? step.key : step;
  return typeof key === "number" ? key : String(key);
}

export function issuesOf({ issues }: Failure): SchemaIssue[] {
  return Array.from(issues, ({ message, path = [] }) => ({ message, path: Array.from(path, keyOf) }));
}
