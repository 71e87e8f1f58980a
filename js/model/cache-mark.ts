export interface CacheMark {
  /** Has the provider cache the prompt up to and including this message. */
  cache?: boolean | null | undefined;
}

/** A message has the member only if it is marked, so that stored forms stay as short as they can. */
export function cacheMarkOf(options: CacheMark): true | null {
  return options.cache ? true : null;
}
