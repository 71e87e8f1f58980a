// Draws one prompt and its answer.
import { element, find } from "./dom.mjs";

/** @import { Citation, LlmResponse, StreamTiming } from "llmweave" */

/** @param {Citation} citation */
const sourceKey = ({ url, title }) => url ?? title ?? "Source";

/** A citation's URL is the model's word, and may be `javascript:`. @param {Citation} citation */
function sourceLabel({ url = "", title }) {
  const label = title || url || "Source";
  if (!/^https?:\/\//i.test(url)) return label;
  return Object.assign(element("a", label), { href: url, target: "_blank", rel: "noreferrer" });
}

/** An argument on one line, or a list with a line for each item. @param {unknown} value */
function argumentText(value) {
  return (Array.isArray(value) ? value : [value]).map((item) => JSON.stringify(item)).join("\n");
}

/** @param {LlmResponse} answer @param {StreamTiming} timing */
function facts({ model, tokenUsage, interrupted, finishKind }, { timeToFirstTokenMs, tokensPerSecond }) {
  return [
    model,
    tokenUsage && `${tokenUsage.inputTokenCount ?? "?"} tokens in, ${tokenUsage.outputTokenCount ?? "?"} out`,
    timeToFirstTokenMs && `first token in ${Math.round(timeToFirstTokenMs)} ms`,
    tokensPerSecond && `${Math.round(tokensPerSecond)} tokens/s`,
    interrupted ? "stopped" : finishKind?.toLowerCase().replace("_", " "),
  ].flatMap((fact) => (fact ? [element("li", fact)] : []));
}

export class TurnView {
  #root;
  /** By part. @type {Map<number | undefined, HTMLElement>} */
  #calls = new Map();

  /** @param {HTMLElement} log @param {string} prompt */
  constructor(log, prompt) {
    const template = /** @type {HTMLTemplateElement} */ (find("#turn"));
    this.#root = find("article", document.importNode(template.content, true));
    this.#root.ariaBusy = "true";
    find(".prompt", this.#root).append(prompt);
    log.append(this.#root);
    log.scrollTop = log.scrollHeight;
  }

  /** @param {LlmResponse} chunk */
  add({ thinking, text, refusal, partialToolCall, toolCalls, partIndex }) {
    if (thinking) {
      find(".thinking", this.#root).hidden = false;
      find(".thinking p", this.#root).append(thinking);
    }
    if (text || refusal) find(".text", this.#root).append(text ?? refusal ?? "");
    if (partialToolCall) this.#showCall(partIndex, partialToolCall.name, partialToolCall.args, "writing");
    for (const { name, args, argsText, invalid } of toolCalls ?? []) {
      this.#showCall(partIndex, name, args ?? { text: argsText }, invalid ? "invalid" : "ready");
    }
  }

  /** @param {LlmResponse} answer @param {StreamTiming} timing */
  finish(answer, timing) {
    this.#root.ariaBusy = "false";
    if (answer.citations) this.#showCitations(answer.text ?? "", answer.citations);
    if (answer.errorCode) this.#showError(answer);
    find(".facts", this.#root).append(...facts(answer, timing));
  }

  /** @param {number | undefined} part @param {string} name @param {unknown} args @param {string} state */
  #showCall(part, name, args, state) {
    const card = this.#calls.get(part) ?? find(".calls", this.#root).appendChild(element("section"));
    this.#calls.set(part, card);
    card.className = "call";
    card.dataset.state = state;
    const rows = Object.entries(args ?? {}).flatMap(([key, value]) => [
      element("dt", key),
      element("dd", argumentText(value)),
    ]);
    const badge = Object.assign(element("span", state), { className: "state" });
    card.replaceChildren(element("h3", name, badge), element("dl", ...rows));
  }

  /** Numbers the sources, and marks where each claim ends. @param {string} text @param {Citation[]} citations */
  #showCitations(text, citations) {
    const sources = new Map(citations.map((citation) => [sourceKey(citation), citation]));
    const keys = [...sources.keys()];
    for (const [at, source] of [...sources.values()].entries()) {
      find(".sources", this.#root).append(element("li", element("b", `${at + 1}`), sourceLabel(source)));
    }
    const paragraph = find(".text", this.#root);
    paragraph.replaceChildren();
    let shown = 0;
    for (const citation of citations.toSorted((a, b) => (a.end ?? 0) - (b.end ?? 0))) {
      if (citation.end === undefined) continue;
      const number = keys.indexOf(sourceKey(citation)) + 1;
      paragraph.append(text.slice(shown, citation.end), element("sup", `${number}`));
      shown = citation.end;
    }
    paragraph.append(text.slice(shown));
  }

  /** @param {LlmResponse} answer */
  #showError({ error, errorCode = "", errorMessage = "" }) {
    const wait = error?.retryAfterMs ? ` in ${Math.ceil(error.retryAfterMs / 1000)} s` : "";
    const advice = error?.retryable ? `Worth trying again${wait}.` : "Trying again will not help.";
    find(".error", this.#root).append(
      element("code", error?.kind ?? errorCode),
      errorMessage,
      element("small", advice),
    );
  }
}
