// C0 and C1 controls but for tab and line feed, and the marks that reorder a line.
const CONTROLS = /(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that could drive a terminal. In JSON the result is the same JSON. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** As `escapeControls`, for a text that must not pass for several lines. */
export function escapeAsOneLine(text: string): string {
  return escapeControls(text.replace(/\s+/g, (space) => (space.includes("\n") ? " " : space)));
}
