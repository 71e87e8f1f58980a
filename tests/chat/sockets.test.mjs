import assert from "node:assert/strict";
import { test } from "node:test";
import { readStream } from "llmweave";

test("a later turn does not hide a failed one from a handler", async () => {
  const turn = (status, error) => [
    { type: "response.created", event_id: "e", response: { id: status } },
    { type: "response.done", event_id: "e", response: { status, status_details: { error } } },
  ];
  const calls = [];
  await readStream([...turn("failed", { message: "No." }), ...turn("completed")], {
    throwOnError: false,
  }).handle({
    onError: (error) => calls.push(error.message),
    onCompleteResponse: () => calls.push("complete"),
  });
  assert.deepEqual(calls, ["No."]);
});
