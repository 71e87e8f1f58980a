// Only compiled, by adk.test.mjs. This folder is a package of its own, so it finds ours by path.
import type * as adk from "@iqai/adk";
import {
  aggregate,
  type Content,
  encodeRequest,
  LlmResponse,
  type LlmResponseData,
  type Part,
  streamRun,
} from "../../dist/types/index.js";
import { messagesOf } from "../../examples/adk/adapter.js";

declare const ours: LlmResponse;
declare const theirs: adk.LlmResponse;
declare const request: adk.LlmRequest;

ours satisfies adk.LlmResponse;
ours.content satisfies adk.Content | undefined;
request.contents satisfies Content[];

const result: Part = { functionResponse: { id: "1", name: "f", response: { ok: true } } };
result.functionResponse?.response satisfies Record<string, unknown> | undefined;

const [detail] = ours.usageMetadata?.promptTokensDetails ?? [];
if (detail?.modality === "AUDIO") detail.tokenCount satisfies number | undefined;
// @ts-expect-error: no such modality.
detail?.modality === "SMELL";
new LlmResponse({ usageMetadata: { promptTokensDetails: [{ modality: "TEXT", tokenCount: 1 }] } });

theirs satisfies LlmResponseData;
new LlmResponse(theirs);
aggregate([theirs, ours]);
encodeRequest({ messages: [...messagesOf(request.contents), theirs, ours] }, { dialect: "gemini" });
streamRun(function* () {
  yield new LlmResponse(theirs);
});
// @ts-expect-error: a wrong role does not pass as a response.
encodeRequest({ messages: [{ role: "human", text: "Hi" }] }, { dialect: "gemini" });
