import { median } from "./measure.mjs";

const shown = (number) =>
  number.toLocaleString("en-US", { maximumSignificantDigits: Math.abs(number) < 1 ? 2 : 3 });

function cellOf(numbers) {
  if (numbers.includes(undefined)) return "";
  const range = `(${shown(Math.min(...numbers))} to ${shown(Math.max(...numbers))})`;
  return numbers.length > 1 ? `${shown(median(numbers))} ${range}` : shown(numbers[0]);
}

/** A Markdown table of medians and ranges. Each run is `{ row: { column: number } }`. */
export function tableOf(runs) {
  const columns = [...new Set(Object.values(runs[0]).flatMap(Object.keys))];
  const rows = Object.keys(runs[0]).map((row) => [
    row,
    ...columns.map((column) => cellOf(runs.map((run) => run[row][column]))),
  ]);
  const head = ["", ...columns];
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
