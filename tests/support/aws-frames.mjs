import { crc32 } from "node:zlib";

const STRING_HEADER = 7;

function bigEndian(value, length) {
  const bytes = Buffer.alloc(length);
  bytes.writeUIntBE(value, 0, length);
  return bytes;
}

function withChecksum(...pieces) {
  const bytes = Buffer.concat(pieces);
  return Buffer.concat([bytes, bigEndian(crc32(bytes), 4)]);
}

function header([name, text]) {
  const value = Buffer.from(text);
  return Buffer.concat([
    Buffer.of(name.length),
    Buffer.from(name),
    Buffer.of(STRING_HEADER),
    bigEndian(value.length, 2),
    value,
  ]);
}

/** One message of an AWS event stream. */
export function awsFrame(headers, payload = "") {
  const head = Buffer.concat(Object.entries(headers).map(header));
  const body = Buffer.from(payload);
  const prelude = withChecksum(bigEndian(16 + head.length + body.length, 4), bigEndian(head.length, 4));
  return withChecksum(prelude, head, body);
}

/** Frames from lines of `NAME JSON`. A `chunk` is wrapped as InvokeModelWithResponseStream does it. */
export function awsFrames(source) {
  const frames = Array.from(source.matchAll(/^(\w+) (.*)$/gm), ([, name, json]) => {
    const type = name.endsWith("Exception") ? "exception" : "event";
    return awsFrame(
      { [`:${type}-type`]: name, ":content-type": "application/json", ":message-type": type },
      name === "chunk" ? JSON.stringify({ bytes: Buffer.from(json).toString("base64") }) : json,
    );
  });
  return Buffer.concat(frames);
}
