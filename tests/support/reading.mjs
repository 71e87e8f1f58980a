import { createParser, readStream } from "llmweave";

/** The stored form as plain data, for comparing responses. */
export const stored = (response) => JSON.parse(JSON.stringify(response));

export const joined = (chunks, member = "text") => chunks.map((chunk) => chunk[member] ?? "").join("");

export function* split(bytes, size) {
  for (let at = 0; at < bytes.length; at += size) yield bytes.slice(at, at + size);
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Iterates a stream to its end, with an error as a value. */
export async function readAll(source, options) {
  const stream = readStream(source, { throwOnError: false, ...options });
  return { chunks: await collect(stream), final: await stream.final() };
}

export function parseAll(pieces, options) {
  const parser = createParser(options);
  const chunks = Array.from(pieces, (piece) => parser.push(piece))
    .flat()
    .concat(parser.end());
  return { chunks, final: parser.snapshot() };
}
