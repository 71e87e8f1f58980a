// The two contenders that also run in browsers. Each reads a Response and returns the answer's text.
import { createParser } from "eventsource-parser";
import { readStream } from "llmweave";

export function responseOf(pieces, type = "text/event-stream") {
  let next = 0;
  const body = new ReadableStream({
    pull(controller) {
      if (next < pieces.length) controller.enqueue(pieces[next++]);
      else controller.close();
    },
  });
  return new Response(body, { headers: { "content-type": type } });
}

export async function drain(response) {
  const reader = response.body.getReader();
  while (!(await reader.read()).done);
}

export function inReads(bytes, size = 16 * 1024) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
}

export function inEvents(bytes) {
  const events = new TextDecoder().decode(bytes).split(/(?<=\n\r?\n)/);
  return events.map((event) => new TextEncoder().encode(event));
}

export async function llmweave(response) {
  const stream = readStream(response);
  let text = "";
  for await (const chunk of stream) if (chunk.text && !chunk.candidateIndex) text += chunk.text;
  await stream.final();
  return text;
}

const geminiText = (event) => {
  let text = "";
  for (const part of event.candidates?.[0]?.content?.parts ?? []) if (!part.thought) text += part.text ?? "";
  return text;
};

export const TEXT_OF = {
  "openai-chat": (event) => event.choices?.[0]?.delta?.content,
  "openai-responses": (event) => event.type === "response.output_text.delta" && event.delta,
  anthropic: (event) => event.delta?.text,
  gemini: geminiText,
};

export async function feedText(response, feed) {
  const decoder = new TextDecoder();
  const reader = response.body.getReader();
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    feed(decoder.decode(read.value, { stream: true }));
  }
}

/** The leanest loop that one writes by hand: it joins the text and checks nothing. */
export async function plainLoop(response, dialect) {
  const textOf = TEXT_OF[dialect];
  let text = "";
  const parser = createParser({
    onEvent({ data }) {
      if (data !== "[DONE]") text += textOf(JSON.parse(data)) || "";
    },
  });
  await feedText(response, parser.feed);
  return text;
}
