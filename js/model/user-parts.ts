import { bytesAsBase64 } from "../base/base64.js";
import { check, checkStrings, frozenCopy, isName, isObject } from "../base/values.js";
import { type Native, nativeOf } from "./native.js";

/** Text, or an image or other file; `mimeType` says which. The shapes are those of an answer's parts. */
export type UserPart<Data = string> =
  | { readonly text: string }
  /** `data` is base64; a `UserMessage` also takes bytes. */
  | { readonly inlineData: { readonly mimeType: string; readonly data: Data; readonly displayName?: string } }
  /** `fileUri` is a URL, or the id of a file uploaded to the provider. */
  | {
      readonly fileData: {
        readonly mimeType: string;
        readonly fileUri: string;
        readonly displayName?: string;
      };
    }
  /** A part of a decoded request that only its own API understands. */
  | { readonly native: Native };

/** Text, or a part of a user's message whose `data` may be bytes. */
export type UserPartInput = string | UserPart<string | Uint8Array>;

function withBase64(inlineData: Record<string, unknown>): object {
  const data = bytesAsBase64(inlineData.data);
  check(
    isName(data) && !data.includes(":"),
    "inlineData.data must be bytes or base64, with no data: prefix.",
  );
  return { ...inlineData, data };
}

export function userPart(input: unknown): UserPart {
  const part = typeof input === "string" ? { text: input } : input;
  const misuse =
    "A user's part is { text }, { inlineData: { mimeType, data } } or { fileData: { mimeType, fileUri } }. " +
    "To import another library's messages, use decodeRequest.";
  check(isObject(part), misuse);
  const file = part.inlineData ?? part.fileData;
  if (!(isObject(file) && isName(file.mimeType) && (part.inlineData || isName(file.fileUri)))) {
    check(typeof part.text === "string" || (!file && nativeOf(part.native)), misuse);
    return frozenCopy(part) as UserPart;
  }
  checkStrings({ displayName: file.displayName });
  return frozenCopy(part.inlineData ? { ...part, inlineData: withBase64(file) } : part) as UserPart;
}
