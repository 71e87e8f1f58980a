// A call's arguments as rows, taken from their text. JSON.parse would round a long number, and would
// refuse arguments that are still arriving or were cut short.

/** A string, perhaps without its end; a mark of JSON's structure; or what lies between those. */
const TOKEN = /"(?:[^"\\]|\\.)*(?:"|\\?$)|[{}[\],:]|[^"{}[\],:]+/gs;

/** The longest start of a string that is whole but for its closing quote. */
const STRING_SO_FAR = /^"(?:[^"\\]|\\[^u]|\\u[\da-fA-F]{4})*/;

/** A string loses its quotes and escapes. Anything else stays as the model wrote it. */
function display(source: string): string {
  const text = source.trim();
  const start = text.match(STRING_SO_FAR)?.[0];
  try {
    return start ? JSON.parse(`${start}"`) : text;
  } catch {
    return text;
  }
}

/** As in JSON.parse, the last of two equal keys wins. So the user approves what the tool will get. */
export function argumentRows(argsText: string): Map<string, string> {
  const rows = new Map<string, string>();
  const text = argsText.trim();
  if (!text.startsWith("{")) return text ? rows.set("input", text) : rows;
  let depth = 0;
  let key: string | undefined;
  let source = "";

  function endRow(): void {
    if (key !== undefined) rows.set(key, display(source));
    key = undefined;
    source = "";
  }

  for (const [token] of text.slice(1).matchAll(TOKEN)) {
    if (depth === 0 && token === ":" && key === undefined) {
      key = display(source);
      source = "";
    } else if (depth === 0 && (token === "," || token === "}")) {
      endRow();
    } else {
      if (token === "{" || token === "[") depth++;
      if (token === "}" || token === "]") depth--;
      source += token;
    }
  }
  endRow();
  return rows;
}
