import assert from "node:assert/strict";
import { test } from "node:test";
import { gemini, lines } from "../support/wire.mjs";
import { run } from "./run.mjs";

const answered = (text) => ({ status: "", request: {}, response: gemini([{ text }], "STOP") });

const FAILED = {
  "Vertex's status": [
    { status: 'Bad Request: {"error":{"code":400,"message":"Too long."}}', request: {}, response: {} },
    /Too long/,
  ],
  "Gemini's error": [{ key: "2", error: { code: 3, message: "Too long." } }, /Too long/],
  "Anthropic's expiry": [{ custom_id: "2", result: { type: "expired" } }, /expired/],
  "a line with no response": [{ custom_id: "2", response: null, error: null }, /no response/],
};

for (const [name, [line, message]] of Object.entries(FAILED)) {
  test(`${name} is reported, between the answers around it`, async () => {
    const { stdout, stderr, status } = await run([], lines(answered("Ash."), line, answered("Elm.")));
    assert.match(stdout, /Ash\..*Elm\./s);
    assert.match(stderr, message);
    assert.equal(status, 1);
  });
}
