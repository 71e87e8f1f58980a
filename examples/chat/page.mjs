// The browser's half: it reads the relay with the same call that the server reads the provider with.
import { readStream } from "llmweave";
import { find } from "./dom.mjs";
import { TurnView } from "./turn-view.mjs";

const log = find("#log");
const input = /** @type {HTMLInputElement} */ (find("#prompt"));
const suggestions = [...find("#suggestions").querySelectorAll("button")];

/** @type {{ prompt: string, answer: import("llmweave").LlmResponse }[]} */
const history = [];
/** @type {import("llmweave").LlmStream | undefined} */
let stream;

/** @param {string} prompt */
async function ask(prompt) {
  const view = new TurnView(log, prompt);
  const init = {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ history, prompt }),
  };
  stream = readStream(({ signal }) => fetch("/chat", { ...init, signal }), {
    partialJson: true,
    throwOnError: false,
    // The server keeps no frames to resume from; examples/resume shows one that does.
    retries: 0,
  });
  for await (const chunk of stream) keepAtBottom(() => view.add(chunk));
  const [answer, { timing }] = [await stream.final(), stream];
  keepAtBottom(() => view.finish(answer, timing));
  if (answer.content && !answer.error) history.push({ prompt, answer });
}

/** Follows the answer, unless the user has scrolled away. @param {() => void} change */
function keepAtBottom(change) {
  const wasAtBottom = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
  change();
  if (wasAtBottom) log.scrollTop = log.scrollHeight;
}

/** @param {boolean} isBusy */
function showBusy(isBusy) {
  find("#send").hidden = isBusy;
  find("#stop").hidden = !isBusy;
  for (const button of suggestions) button.disabled = isBusy;
}

/** @param {string} prompt */
async function submit(prompt) {
  if (stream || !prompt.trim()) return;
  find("#welcome").hidden = true;
  input.value = "";
  showBusy(true);
  try {
    await ask(prompt);
  } finally {
    stream = undefined;
    showBusy(false);
    input.focus();
  }
}

find("#composer").addEventListener("submit", (event) => {
  event.preventDefault();
  submit(input.value);
});
find("#stop").addEventListener("click", () => stream?.cancel());
for (const button of suggestions) button.addEventListener("click", () => submit(button.textContent));
input.focus();
