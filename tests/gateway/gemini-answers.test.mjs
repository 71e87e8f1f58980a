// The frames themselves are pinned in tests/relay/pinned, and a whole body must equal its stream.
import assert from "node:assert/strict";
import { test } from "node:test";
import { LlmError, parseResponse, readStream } from "llmweave";
import { fixture } from "../support/fixtures.mjs";
import { chat, gemini, responses, sse } from "../support/wire.mjs";
import { clientsOf, collect, gateway, ONE_TURN, pausedAnswer, SIGNED } from "./anthropic-gemini-support.mjs";

const WHOLE = "/v1beta/models/m:generateContent";
const ARRAY = "/v1beta/models/m:streamGenerateContent";
const EVENTS = `${ARRAY}?alt=sse`;
const HI = { contents: [{ role: "user", parts: [{ text: "Hi" }] }] };
const THOUGHTS = { thinkingConfig: { includeThoughts: true } };

const partsOf = (chunks) => chunks.flatMap(({ candidates }) => candidates[0].content.parts);
const textOf = (parts, isThought = false) =>
  parts.map(({ text, thought }) => (!!thought === isThought && text) || "").join("");
const wholeOf = async (body, generationConfig) =>
  (await clientsOf(() => readStream(body)).post(WHOLE, { ...HI, generationConfig })).json();

/** What a client makes of the responses of one answer. */
function folded(chunks) {
  const parts = partsOf(chunks);
  const {
    candidates: [{ content, ...candidate }],
    sdkHttpResponse,
    ...rest
  } = chunks.at(-1);
  const others = parts.filter(({ text }) => text === undefined).map(({ thoughtSignature, ...part }) => part);
  const signatures = parts.flatMap(({ thoughtSignature }) => thoughtSignature ?? []);
  return { text: textOf(parts), thinking: textOf(parts, true), others, signatures, ...candidate, ...rest };
}

for (const { name, direct, answer, prose, calls } of ONE_TURN) {
  test(`the official SDK reads ${name}`, async () => {
    const { models } = clientsOf(answer).google;
    const request = { model: "m", ...HI, config: THOUGHTS };
    const reads = [collect(models.generateContentStream(request)), models.generateContent(request)];
    if (direct.error) return Promise.all(reads.map((read) => assert.rejects(read)));
    const [chunks, whole] = await Promise.all(reads);
    const got = folded(chunks);
    assert.deepEqual([got.text, got.thinking], [prose, textOf(direct.content?.parts ?? [], true)]);
    assert.deepEqual(
      got.others.flatMap(({ functionCall: call }) => (call ? [[call.id, call.name, call.args]] : [])),
      calls,
    );
    assert.equal(got.finishReason === "STOP", /STOP|TOOL_EXECUTION/.test(direct.finishKind));
    const { promptTokenCount, candidatesTokenCount = 0, thoughtsTokenCount = 0 } = got.usageMetadata ?? {};
    assert.deepEqual(
      [promptTokenCount, candidatesTokenCount + thoughtsTokenCount],
      [direct.tokenUsage?.inputTokenCount, direct.tokenUsage?.outputTokenCount ?? 0],
    );
    assert.deepEqual(folded([whole]), got);
  });
}

for (const stream of [true, false]) {
  const how = stream ? "a stream" : "a whole body";
  const send = async (session, message) =>
    partsOf(
      stream
        ? await collect(session.sendMessageStream({ message }))
        : [await session.sendMessage({ message })],
    );

  for (const [name, [dialect, body, find, expected]] of Object.entries(SIGNED)) {
    for (const config of [{}, THOUGHTS]) {
      test(`${name} can come back from ${how}, ${config.thinkingConfig ? "with" : "without"} thoughts`, async () => {
        const { google, sent } = gateway(dialect, [body]);
        const session = google.chats.create({ model: "m", config });
        const calls = (await send(session, "Hi")).filter(({ functionCall }) => functionCall);
        assert.ok(calls[0].thoughtSignature);
        await send(
          session,
          calls.map(({ functionCall: { id, name } }) => ({
            functionResponse: { id, name, response: { output: "ok" } },
          })),
        );
        assert.deepEqual(find(sent[1]), expected);
      });
    }
  }

  test(`Gemini's own code, images and signatures come back from ${how}`, async () => {
    const parts = [
      { executableCode: { language: "PYTHON", code: "1" }, thoughtSignature: "U0lHMQ==" },
      { text: "Here." },
      { inlineData: { mimeType: "image/png", data: "QUJD" }, thoughtSignature: "U0lHMg==" },
    ];
    const { google, sent } = gateway("gemini", [sse(gemini(parts, "STOP"))]);
    const session = google.chats.create({ model: "m" });
    for (const message of ["Hi", "Again"]) await send(session, message);
    assert.deepEqual(sent[1].contents[1].parts, parts);
  });

  test(`thoughts are in ${how} only if the client asks for them`, async () => {
    const { google } = gateway("openai-chat", [
      sse(chat.delta({ reasoning_content: "Hm." })) + chat.answer("Ash."),
    ]);
    const shown = async (config) =>
      (await send(google.chats.create({ model: "m", config }), "Hi")).map(({ text }) => text).join("");
    assert.deepEqual([await shown({}), await shown(THOUGHTS)], ["Ash.", "Hm.Ash."]);
  });
}

test("a whole body has its text in one part", async () => {
  const { candidates } = await wholeOf(
    sse(gemini([{ text: "It is " }, { text: "ash.", thoughtSignature: "U0lH" }], "STOP")),
  );
  assert.deepEqual(
    candidates[0].content.parts.map(({ text }) => text),
    ["It is ash."],
  );
});

test("a client gets several candidates only if it asks for them", async () => {
  const { bytes } = fixture("gemini/candidates.sse");
  const indexesOf = async (generationConfig) => {
    const text = await (
      await clientsOf(() => readStream(bytes)).post(EVENTS, { ...HI, generationConfig })
    ).text();
    return [
      [...new Set(text.match(/(?<="index":)\d/g))],
      (await wholeOf(bytes, generationConfig)).candidates.length,
    ];
  };
  assert.deepEqual(
    [await indexesOf({}), await indexesOf({ candidateCount: 2 })],
    [
      [["0"], 1],
      [["0", "1"], 2],
    ],
  );
});

test("another provider's citations become grounding, with offsets in bytes", async () => {
  const cite = (start_index, end_index) => ({
    type: "url_citation",
    url: "https://a.example/",
    title: "A",
    start_index,
    end_index,
  });
  const content = [{ type: "output_text", text: "Ça: ash 🌳", annotations: [cite(0, 2), cite(4, 9)] }];
  const { candidates } = await wholeOf(
    JSON.stringify(responses.body("completed", [{ type: "message", content }])),
  );
  assert.deepEqual(candidates[0].groundingMetadata, {
    groundingChunks: [{ web: { uri: "https://a.example/", title: "A" } }],
    groundingSupports: [
      [0, 3, "Ça"],
      [5, 13, "ash 🌳"],
    ].map(([startIndex, endIndex, text]) => ({
      segment: { startIndex, endIndex, text },
      groundingChunkIndices: [0],
    })),
  });
});

test("calls of which none can run are no normal stop", async () => {
  const { candidates } = await wholeOf(sse(chat.call(0, "a", "f", "{oops")) + chat.end("tool_calls"));
  assert.equal(candidates[0].finishReason, "MALFORMED_FUNCTION_CALL");
});

test("a Stop does not look like a finished answer", async () => {
  const stream = readStream(pausedAnswer().body());
  let last;
  for await (last of await clientsOf(() => stream).google.models.generateContentStream({ model: "m", ...HI }))
    stream.cancel();
  assert.equal(last.candidates[0].finishReason, "OTHER");
});

test("without alt=sse a stream is one JSON array, also if it fails", async () => {
  const { post } = gateway("openai-chat", [chat.answer("A", "sh."), chat.texts("Half")]);
  const response = await post(ARRAY, HI);
  assert.equal(response.headers.get("content-type"), "application/json");
  assert.deepEqual(partsOf(await response.json()), [{ text: "A" }, { text: "sh." }, { text: "" }]);
  const cut = await (await post(ARRAY, HI)).text();
  assert.deepEqual([JSON.parse(cut).at(-1).error.status, parseResponse(cut).text], ["UNAVAILABLE", "Half"]);
});

for (const path of [EVENTS, ARRAY]) {
  test(`empty text fills a silence at ${path}`, async () => {
    const { body, resume } = pausedAnswer(sse(chat.delta({ reasoning_content: "Hm." })));
    const response = await gateway("openai-chat", [body], { keepAliveMs: 5 }).post(path, HI);
    resume();
    const text = await response.text();
    const chunks =
      path === ARRAY
        ? JSON.parse(text)
        : text
            .trim()
            .split("\n\n")
            .map((frame) => JSON.parse(frame.slice(6)));
    assert.deepEqual(chunks[0].candidates, [{ index: 0, content: { role: "model", parts: [{ text: "" }] } }]);
    assert.equal(textOf(partsOf(chunks)), "sh.");
    assert.equal(response.headers.get("content-type") === "application/json", path === ARRAY);
  });
}

for (const [kind, code, status, message = "No."] of [
  ["invalid_request", 400, "INVALID_ARGUMENT"],
  [
    "context_length",
    400,
    "INVALID_ARGUMENT",
    "The input token count exceeds the maximum number of tokens allowed. No.",
  ],
  ["authentication", 401, "UNAUTHENTICATED"],
  ["permission", 403, "PERMISSION_DENIED"],
  ["not_found", 404, "NOT_FOUND"],
  ["quota", 429, "RESOURCE_EXHAUSTED"],
  ["server", 500, "INTERNAL"],
  ["overloaded", 503, "UNAVAILABLE"],
  ["timeout", 504, "DEADLINE_EXCEEDED"],
]) {
  test(`${kind} is a ${code} with the status ${status}`, async () => {
    const response = await clientsOf(() => Promise.reject(new LlmError("No.", { kind }))).post(EVENTS, HI);
    assert.deepEqual([response.status, await response.json()], [code, { error: { code, message, status } }]);
  });
}

test("a rate limit has its delay in the body", async () => {
  const refusal = () =>
    Response.json({ error: { message: "Slow." } }, { status: 429, headers: { "retry-after-ms": "6500" } });
  const { error } = await (await gateway("openai-chat", [refusal]).post(WHOLE, HI)).json();
  assert.deepEqual(error.details, [
    { "@type": "type.googleapis.com/google.rpc.RetryInfo", retryDelay: "7s" },
  ]);
});

test("a broken stream ends with its error as an event, and again bare for Gemini CLI", async () => {
  const text = await (await gateway("openai-chat", [chat.texts("Half")]).post(EVENTS, HI)).text();
  const [, event, bare] = text.split("\n\n");
  assert.equal(`${event}\n`, `data: ${bare}`);
  assert.equal(JSON.parse(bare).error.status, "UNAVAILABLE");
  const read = parseResponse(text);
  assert.deepEqual([read.text, read.error.retryable], ["Half", true]);
});
