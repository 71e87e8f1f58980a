// One line of a batch result reads as its response.
import { testBodies } from "../support/table.mjs";
import { gemini, lines, responses } from "../support/wire.mjs";

const HI = { text: "Hi", finishKind: "STOP" };
const message = { type: "message", content: [{ type: "text", text: "Hi" }], stop_reason: "end_turn" };
const openai = (status_code, body) => lines({ custom_id: "1", response: { status_code, body }, error: null });
const anthropic = (result) => lines({ custom_id: "1", result });
const google = (key, text) => lines({ key, response: gemini([{ text }], "STOP") });

testBodies({
  "Chat Completions": [openai(200, { choices: [{ message: { content: "Hi" }, finish_reason: "stop" }] }), HI],
  Responses: [openai(200, responses.body("completed", [responses.message("Hi")])), HI],
  "Claude on Vertex": [lines({ custom_id: "1", response: message, status: "" }), HI],
  "Gemini's blocked prompt": [
    lines({ key: "1", response: { promptFeedback: { blockReason: "SAFETY" } } }),
    { finishKind: "CONTENT_FILTER" },
  ],
  "OpenAI's refusal": [
    openai(429, { error: { message: "Slow down." } }),
    { error: { kind: "rate_limit", status: 429, message: "Slow down." } },
  ],
  "OpenAI's own error": [
    lines({ custom_id: "1", response: null, error: { code: "batch_expired", message: "Too late." } }),
    { error: { providerCode: "batch_expired", message: "Too late." } },
  ],
  Anthropic: [anthropic({ type: "succeeded", message }), HI],
  "Anthropic's refusal": [
    anthropic({
      type: "errored",
      error: { type: "error", error: { type: "not_found_error", message: "No." } },
    }),
    { error: { kind: "not_found", message: "No." } },
  ],
  "a request that has expired": [anthropic({ type: "expired" }), { error: { message: /expired/ } }],
  Bedrock: [lines({ recordId: "1", modelInput: {}, modelOutput: message }), HI],
  "Gemini, whose next line is left out": [google("1", "Hi") + google("2", "Bye"), HI],
});

const JOBS = {
  OpenAI: { id: "b", object: "batch", status: "completed", errors: null },
  "A gateway": { data: { id: "b", object: "batch", status: "completed", output: [] } },
  Mistral: { id: "b", object: "batch", status: "SUCCESS", outputs: [{ custom_id: "1" }] },
  Anthropic: { id: "b", type: "message_batch", processing_status: "ended" },
  Gemini: { name: "batches/b", done: true, response: { inlinedResponses: {} } },
  Vertex: { name: "projects/p/batchPredictionJobs/1", model: "m", state: "JOB_STATE_SUCCEEDED" },
  Bedrock: { jobArn: "arn:aws:bedrock:job", status: "Completed", message: "Done." },
};

const FAILED_LINES = {
  "Gemini's RPC code": [{ key: "1", error: { code: 8, message: "No." } }, "rate_limit"],
  "Bedrock's error": [{ recordId: "1", error: { errorCode: 400, errorMessage: "No." } }, "invalid_request"],
  "Vertex's status": [
    { status: 'Bad Request: {"error":{"code":400,"message":"No."}}', request: {}, response: {} },
    "invalid_request",
  ],
  "Vertex's status for Claude": [{ custom_id: "1", status: '{"code":7,"message":"No."}' }, "permission"],
  "OpenAI's expiry": [{ custom_id: "1", error: { code: "batch_expired", message: "No." } }, "unknown"],
};

for (const [name, job] of Object.entries(JOBS)) {
  testBodies({
    [`${name}: a job is no answer`]: [
      lines(job),
      { text: null, error: { kind: "malformed", message: /batch job/ } },
    ],
  });
}
for (const [name, [line, kind]] of Object.entries(FAILED_LINES)) {
  testBodies({ [name]: [lines(line), { error: { kind, message: "No." } }] });
}
