// A line for each request.
import type { RelayFormat, TokenUsage } from "../../index.js";
import { describeUsage } from "../report.js";
import { escapeAsOneLine } from "../terminal.js";

const LONGEST_PATH = 100;
const LONGEST_NOTE = 600;

/** What is known of a request, filled in as it is served. */
export interface LogEntry {
  readonly method: string;
  /** Without the query, which can hold the key. */
  readonly path: string;
  format?: RelayFormat;
  /** Absent if the client left first. */
  status?: number;
  usage?: TokenUsage | undefined;
  warnings?: string[];
  failure?: string;
}

const shortened = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}...` : text);

/** Clients and providers write parts of it, so it is kept to one line of plain text. */
export function lineOf(entry: LogEntry, ms: number): string {
  const { method, path, format = "-", status = "-", usage, warnings = [], failure } = entry;
  const fields = [
    new Date().toTimeString().slice(0, 8),
    format,
    status,
    `${method} ${shortened(path, LONGEST_PATH)}`,
    usage && `tokens: ${describeUsage(usage)}`,
    `${Math.round(ms)} ms`,
    failure && shortened(failure, LONGEST_NOTE),
    warnings.length && `warnings: ${shortened([...new Set(warnings)].join(" "), LONGEST_NOTE)}`,
  ];
  return `${escapeAsOneLine(fields.filter(Boolean).join("  "))}\n`;
}
