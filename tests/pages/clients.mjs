// Three pages with the same handles. Each answers get_language, and gives a reason when it denies a call.
// `say` and `decide` resolve, once the chat is at rest, with what the page shows:
//   { text, outputs, images, asking, error, id, tokens }
import { join } from "node:path";
import { after } from "node:test";
import { HttpAgent } from "@ag-ui/client";
import { buildSync } from "esbuild";
import { createChat } from "../../dist/client.js";
import { launchChromium } from "../support/chromium.mjs";

const REASON = "Not now.";
const sum = (counts) => counts.reduce((total, count = 0) => total + count, 0);

function openCreateChat(url) {
  const headers = { "content-type": "application/json" };
  const chat = createChat({
    request: ({ messages, signal }) =>
      fetch(`${url}/api/chat`, { method: "POST", headers, body: JSON.stringify({ messages }), signal }),
    onToolCall: ({ name }) => (name === "get_language" ? "pt" : undefined),
  });
  const isAtRest = ({ status, waitingCalls }) =>
    ["ready", "error"].includes(status) ||
    (status === "waiting" && waitingCalls.some((call) => call.needsApproval));
  async function view() {
    const { messages, waitingCalls, error } = await new Promise((resolve) =>
      chat.subscribe((snapshot) => isAtRest(snapshot) && resolve(snapshot)),
    );
    const answers = messages.filter(({ role }) => role === "assistant");
    const results = messages.filter(({ role, approved }) => role === "tool" && approved === undefined);
    return {
      text: answers.at(-1)?.text ?? "",
      outputs: results.flatMap(({ parts, output, text, isError }) =>
        parts?.length || isError ? [] : [output ?? text],
      ),
      images: results.flatMap(({ parts = [] }) => parts.flatMap(({ inlineData }) => inlineData?.data ?? [])),
      asking: waitingCalls.map(({ args }) => args),
      error: error?.message,
      id: answers[0]?.id,
      tokens: sum(answers.map(({ metadata }) => metadata?.usage?.outputTokenCount)),
    };
  }
  return {
    say: (text) => chat.send(text).then(view),
    decide(approved) {
      const [{ id }] = chat.getSnapshot().waitingCalls;
      return chat.answer({ id, approved, ...(!approved && { text: REASON }) }).then(view);
    },
  };
}

function openAgUi(url) {
  const agent = new HttpAgent({ url: `${url}/api/chat` });
  let tokens = 0;
  async function run(parameters) {
    let error;
    const { newMessages } = await agent.runAgent(parameters, {
      onRunErrorEvent({ event }) {
        error = event.message;
      },
      onRunFinishedEvent({ event }) {
        tokens += event.usage?.[0].outputTokens ?? 0;
      },
    });
    const callsIn = (messages) => messages.flatMap(({ toolCalls = [] }) => toolCalls);
    const own = callsIn(newMessages).find((call) => call.function.name === "get_language");
    if (own) {
      agent.addMessage({ id: "language", role: "tool", toolCallId: own.id, content: "pt" });
      return run();
    }
    const answers = agent.messages.filter(({ role }) => role === "assistant");
    const results = agent.messages.filter(
      ({ role, metadata }) =>
        role === "tool" && !metadata?.llmweave.isError && metadata?.llmweave.approved !== false,
    );
    const asked = agent.pendingInterrupts.map(({ toolCallId }) => toolCallId);
    return {
      text: answers.at(-1)?.content ?? "",
      outputs: results.flatMap(({ content, metadata }) =>
        Array.isArray(content) ? [] : [metadata?.llmweave.output ?? content],
      ),
      images: results.flatMap(({ content }) => [content].flat().flatMap(({ source }) => source?.value ?? [])),
      asking: callsIn(answers).flatMap((call) =>
        asked.includes(call.id) ? JSON.parse(call.function.arguments) : [],
      ),
      error,
      id: answers[0]?.id,
      tokens,
    };
  }
  return {
    say(content) {
      agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
      return run();
    },
    decide(approved) {
      const [{ id }] = agent.pendingInterrupts;
      return run({
        resume: [{ interruptId: id, status: "resolved", payload: { approved, reason: REASON } }],
      });
    },
  };
}

const browser = await launchChromium();
after(() => browser.close());

const [script] = buildSync({
  entryPoints: [join(import.meta.dirname, "use-chat-page.jsx")],
  bundle: true,
  write: false,
  jsx: "automatic",
  define: { "process.env.NODE_ENV": '"production"' },
}).outputFiles;

function readPage() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const values = (selector) => all(selector).map(({ textContent }) => JSON.parse(textContent));
  return {
    text: all(".assistant .text").at(-1)?.textContent ?? "",
    outputs: values(".output-available"),
    images: all("img").map(({ src }) => src.split(",")[1]),
    asking: values(".asking"),
    error: all("[role=alert]")[0]?.textContent,
    id: all(".assistant")[0]?.id,
    tokens: all(".assistant").reduce((total, { dataset }) => total + Number(dataset.tokens ?? 0), 0),
  };
}

async function openUseChat(url, t) {
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.goto(url);
  await page.addScriptTag({ content: script.text });
  let rests = 0;
  async function view() {
    await page.waitForSelector(`[data-rests="${++rests}"]`);
    return page.evaluate(readPage);
  }
  return {
    async say(text) {
      await page.fill("input", text);
      await page.press("input", "Enter");
      return view();
    },
    decide: (approved) =>
      page
        .getByText(approved ? "Approve" : "Deny")
        .click()
        .then(view),
  };
}

export const CLIENTS = [
  { name: "createChat", format: "llmweave", open: openCreateChat },
  { name: "useChat", format: "ai-sdk-ui", open: openUseChat },
  { name: "AG-UI", format: "ag-ui", open: openAgUi },
];
