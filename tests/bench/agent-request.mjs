// What a coding agent sends with every turn: many tools, and a history whose results are source code.
const TOOL_COUNT = 60;
const MOST_CALLS = 100;
const BYTES_PER_CALL = 5000;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const text = (description) => ({ type: "string", description });

const tools = times(TOOL_COUNT, (index) => ({
  name: `action_${index}`,
  description: "Looks at the workspace and reports what it finds there. ".repeat(3),
  input_schema: {
    type: "object",
    properties: {
      path: text("A path below the workspace's root."),
      pattern: text("Only lines that match it are given."),
      range: text("The first and the last line, as 1-20."),
    },
    required: ["path"],
  },
}));

/** As a tool lists a file: numbered lines with quotes, a tab, and a character that is not ASCII. */
function listing(bytes) {
  let lines = "";
  for (let number = 1, size = 0; size < bytes; number++) {
    const line = `${number}→\tif (!cache.has("entry-${number}")) await load(entry);\n`;
    lines += line;
    size += Buffer.byteLength(JSON.stringify(line)) - 2;
  }
  return lines;
}

/** An Anthropic request of about `bytes`. */
export function agentRequest(bytes) {
  const calls = Math.min(MOST_CALLS, Math.round(bytes / BYTES_PER_CALL));
  const content = listing((bytes - JSON.stringify(tools).length) / calls);
  const turns = times(calls, (index) => {
    const call = {
      type: "tool_use",
      id: `toolu_${index}`,
      name: "action_0",
      input: { path: `src/${index}.ts` },
    };
    return [
      { role: "assistant", content: [{ type: "text", text: "Next, this file." }, call] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content }] },
    ];
  });
  const messages = [{ role: "user", content: "Find why the cache misses." }, ...turns.flat()];
  return Buffer.from(
    JSON.stringify({ model: "m", max_tokens: 4096, stream: true, system: "Be brief.", tools, messages }),
  );
}
