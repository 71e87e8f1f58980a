// What has no plain counterpart on the other side of a gateway.
import assert from "node:assert/strict";
import { test } from "node:test";
import Anthropic from "@anthropic-ai/sdk";
import { createHandler, createModel, decodeRequest, encodeRequest, readStream, streamRun } from "llmweave";
import OpenAI from "openai";
import { post } from "../relay/handler-support.mjs";
import { chat, claude, gemini, sse } from "../support/wire.mjs";

const HI = { role: "user", content: "Hi" };
const IMAGE = { inlineData: { mimeType: "image/png", data: "AAAA" } };
const AUDIO = { inlineData: { mimeType: "audio/pcm", data: "AAAA" } };
const FORMATS = ["openai-chat", "openai-responses", "anthropic", "gemini"];
const GEMINI_PATH = "/v1beta/models/m:generateContent";

/** Each asks with a history, and gives the answer as that client keeps it. */
function clientsOf(answer, stream) {
  const handler = createHandler({ format: FORMATS, answer });
  const fetch = (url, init) => handler(new Request(url, init));
  const options = { baseURL: "http://127.0.0.1", apiKey: "KEY", maxRetries: 0, fetch };
  const { messages } = new Anthropic(options);
  const openai = new OpenAI(options);
  return {
    async anthropic(history = []) {
      const body = { model: "m", max_tokens: 9, messages: [HI, ...history] };
      const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
      return [{ role: "assistant", content }];
    },
    async "openai-responses"(history = []) {
      const body = { model: "m", input: [HI, ...history] };
      return (await (stream ? openai.responses.stream(body).finalResponse() : openai.responses.create(body)))
        .output;
    },
    async "openai-chat"(history = [], more = {}) {
      const api = openai.chat.completions;
      const body = { model: "m", messages: [HI, ...history], ...more };
      return [
        (await (stream ? api.stream(body).finalChatCompletion() : api.create(body))).choices[0].message,
      ];
    },
    async gemini(history = []) {
      const contents = [{ role: "user", parts: [{ text: "Hi" }] }, ...history];
      return (await (await handler(post(GEMINI_PATH, { contents }))).json()).candidates;
    },
  };
}

/** A model that always gives `body`. `sent` has its requests. */
function modelOf(dialect, body, options) {
  const sent = [];
  async function fetch(_, init) {
    sent.push(await new Response(init.body).json());
    return new Response(body);
  }
  const model = createModel({ dialect, modelName: "m", baseUrl: "http://127.0.0.1:1", fetch, ...options });
  return { sent, answer: ({ request }) => model(request) };
}

const runOf =
  (...bodies) =>
  () =>
    streamRun(function* () {
      for (const body of bodies) yield readStream(body);
    });

const grounded = (parts, segment, uri = "https://a.example/") => ({
  candidates: [
    {
      content: { role: "model", parts },
      finishReason: "STOP",
      groundingMetadata: {
        webSearchQueries: ["q"],
        groundingChunks: [{ web: { uri, title: "A" } }],
        groundingSupports: [{ segment, groundingChunkIndices: [0] }],
      },
    },
  ],
});

for (const stream of [true, false]) {
  const mode = stream ? "stream" : "whole";

  for (const [format, media, name] of [
    ["anthropic", IMAGE, "an image"],
    ["anthropic", AUDIO, "audio"],
    ["openai-responses", AUDIO, "audio"],
    ["openai-chat", AUDIO, "audio"],
  ]) {
    test(`${format} is told once of ${name} that it cannot get, and the model is not (${mode})`, async () => {
      const { sent, answer } = modelOf("gemini", sse(gemini([{ text: "See." }, media, media], "STOP")));
      const ask = clientsOf(answer, stream)[format];
      const kept = await ask();
      assert.deepEqual(JSON.stringify(kept).match(/\[The model.*?\]/g), [
        `[The model made ${name}, which this API cannot carry.]`,
      ]);
      await ask([...kept, HI]);
      assert.deepEqual(sent[1].contents[1].parts, [{ text: "See." }]);
    });
  }

  for (const format of stream
    ? ["openai-chat", "openai-responses"]
    : ["openai-chat", "openai-responses", "gemini"]) {
    test(`an image goes back from ${format} in its place, with its signature (${mode})`, async () => {
      const parts = [
        { text: "One", thoughtSignature: "U0lH" },
        { ...IMAGE, thoughtSignature: "SU1H" },
        { text: "two." },
      ];
      const { sent, answer } = modelOf("gemini", sse(gemini(parts, "STOP")));
      const ask = clientsOf(answer, stream)[format];
      const kept = await ask();
      await ask(format === "gemini" ? [kept[0].content, { parts: [{ text: "Hi" }] }] : [...kept, HI]);
      assert.deepEqual(sent[1].contents[1].parts, parts);
    });
  }

  for (const [name, between] of Object.entries({
    "an image": IMAGE,
    thinking: { text: "Hm.", thought: true },
    "a call": { functionCall: { name: "f", args: {} } },
  })) {
    test(`a citation that comes after ${name} is kept (${mode})`, async () => {
      const body = sse(
        gemini([{ text: "An ash." }]),
        gemini([between]),
        grounded([], { startIndex: 3, endIndex: 6, text: "ash" }),
      );
      const clients = clientsOf(() => readStream(body), stream);
      const [{ content }] = await clients.anthropic();
      assert.deepEqual(
        content.flatMap(({ citations }) => citations ?? []).map(({ url }) => url),
        ["https://a.example/"],
      );
      assert.equal(content.map(({ text }) => text ?? "").join(""), "An ash.");
      const [message] = await clients["openai-responses"]();
      assert.deepEqual(message.content[0].annotations, [
        { type: "url_citation", url: "https://a.example/", title: "A", start_index: 3, end_index: 6 },
      ]);
    });
  }

  for (const format of ["anthropic", "openai-responses", "openai-chat"]) {
    for (const last of ["Second thought.", undefined]) {
      test(`of a run, ${format} gives back the last turn's thinking alone: ${last} (${mode})`, async () => {
        const call = { index: 0, id: "functions.f:0", function: { name: "f", arguments: "{}" } };
        const run = runOf(
          sse(chat.delta({ reasoning_content: "An earlier and longer thought." })) + chat.answer("One."),
          sse(chat.delta({ reasoning_content: last }), chat.delta({ tool_calls: [call] })) +
            chat.end("tool_calls"),
        );
        const kept = await clientsOf(run, stream)[format]();
        const { request } = decodeRequest([HI, ...kept], { format });
        const { messages } = JSON.parse(
          encodeRequest({ modelName: "m", messages: request.messages }, { dialect: "openai-chat" }).body,
        );
        assert.deepEqual([messages[1].content, messages[1].reasoning_content], ["One.", last]);
      });
    }
  }

  for (const [format, idOf, resultOf] of [
    [
      "anthropic",
      (kept) => kept[0].content.at(-1).id,
      (id) => ({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content: "ok" }] }),
    ],
    [
      "openai-responses",
      (kept) => kept.at(-1).call_id,
      (id) => ({ type: "function_call_output", call_id: id, output: "ok" }),
    ],
    [
      "openai-chat",
      (kept) => kept[0].tool_calls[0].id,
      (id) => ({ role: "tool", tool_call_id: id, content: "ok" }),
    ],
  ]) {
    test(`${format} gets each call id once, and the provider its own back (${mode})`, async () => {
      const own = "functions.f:0";
      const { sent, answer } = modelOf(
        "openai-chat",
        sse(chat.call(0, own, "f", "{}")) + chat.end("tool_calls"),
      );
      const history = [];
      const ids = [];
      while (ids.length < 4) {
        const kept = await clientsOf(answer, stream)[format](history);
        ids.push(idOf(kept));
        history.push(...kept, resultOf(ids.at(-1)));
      }
      assert.deepEqual([ids[0], new Set(ids).size], [own, 4]);
      assert.deepEqual(
        sent[3].messages.slice(1).map((message) => message.tool_call_id ?? message.tool_calls[0].id),
        Array(6).fill(own),
      );
    });
  }
}

test("a Chat client that asked for speech gets it in a whole body, even with no transcript", async () => {
  const clients = clientsOf(() => readStream(sse(gemini([AUDIO], "STOP"))), false);
  const [{ audio }] = await clients["openai-chat"]([], { audio: { voice: "v", format: "pcm16" } });
  assert.equal(audio.data, "AAAA");
});

test("a Gemini client's grounding counts in the text that it gets", async () => {
  const turn = (text, uri) =>
    sse(grounded([{ text: `Ä ${text}.` }], { startIndex: 3, endIndex: 6, text }, uri));
  const parts = [{ text: "Hm.", thought: true }, { text: "Ä ash." }];
  const hidden = sse(grounded(parts, { partIndex: 1, startIndex: 3, endIndex: 6, text: "ash" }));
  for (const [answer, cited] of [
    [
      runOf(turn("ash", "https://a.example/"), turn("elm", "https://b.example/")),
      ["ash https://a.example/", "elm https://b.example/"],
    ],
    [() => readStream(hidden), ["ash https://a.example/"]],
  ]) {
    const [{ content, groundingMetadata: grounding }] = await clientsOf(answer).gemini();
    const found = grounding.groundingSupports.map(({ segment, groundingChunkIndices: [chunk] }) => {
      const bytes = Buffer.from(content.parts[segment.partIndex ?? 0].text);
      return `${bytes.subarray(segment.startIndex, segment.endIndex)} ${grounding.groundingChunks[chunk].web.uri}`;
    });
    assert.deepEqual([found, grounding.webSearchQueries], [cited, ["q"]]);
  }
});

const geminiFile = (fileUri) => [
  { role: "user", parts: [{ fileData: { mimeType: "application/pdf", fileUri } }] },
];

for (const [format, id, history] of [
  [
    "anthropic",
    "file_1",
    [{ role: "user", content: [{ type: "document", source: { type: "file", file_id: "file_1" } }] }],
  ],
  ["openai-responses", "file-1", [{ role: "user", content: [{ type: "input_image", file_id: "file-1" }] }]],
  ["openai-chat", "file-1", [{ role: "user", content: [{ type: "file", file: { file_id: "file-1" } }] }]],
  ...["https://generativelanguage.googleapis.com/v1beta/files/a", "gs://bucket/a"].map((uri) => [
    "gemini",
    uri,
    geminiFile(uri),
  ]),
]) {
  test(`${format}'s upload ${id} reaches only its own dialect, with passThrough`, async () => {
    const { request } = decodeRequest(history, { format });
    for (const dialect of FORMATS) {
      for (const passThrough of [true, false]) {
        const { sent, answer } = modelOf(dialect, "", { passThrough, retries: 0, throwOnError: false });
        const stored = JSON.parse(JSON.stringify(request.messages));
        const isSent = passThrough && dialect === format;
        if (!isSent) assert.throws(() => answer({ request }), /cannot take this link.*Send its bytes/);
        await answer({
          request: {
            messages: [...stored, { role: "assistant", text: "Yes?" }, { role: "user", text: "Hi" }],
          },
        }).final();
        assert.equal(JSON.stringify(sent).includes(id), isSent);
      }
    }
  });
}

for (const format of ["anthropic", "openai-responses", "openai-chat"]) {
  test(`a run's answer goes back from ${format} to Claude with the last turn's thinking first`, async () => {
    const says = (...blocks) =>
      sse(
        claude.start,
        ...blocks.flatMap((block, at) => [claude.open(at, block), claude.close(at)]),
        claude.finish("end_turn"),
        claude.stop,
      );
    const thinking = [
      { type: "thinking", thinking: "Hm.", signature: "S1" },
      { type: "redacted_thinking", data: "S2" },
    ];
    const text = (text) => ({ type: "text", text });
    const kept = await clientsOf(runOf(says(text("One.")), says(...thinking, text("Two."))), true)[format]();
    const { sent, answer } = modelOf("anthropic", says(text("A")));
    await clientsOf(answer, true)[format]([...kept, HI]);
    const [first, second, ...rest] = sent[0].messages[1].content;
    assert.deepEqual([first, second, rest.map(({ text }) => text).join("")], [...thinking, "One.\n\nTwo."]);
  });
}

test("a provider that is down behind its proxy is a 502", async () => {
  const answer = () => readStream(new Response("<h1>Bad Gateway</h1>", { status: 502 }));
  await assert.rejects(clientsOf(answer, true).anthropic(), { status: 502 });
});
