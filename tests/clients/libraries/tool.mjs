// The one tool of the libraries.
import { readFileSync } from "node:fs";

export const READ_FILE = {
  name: "read_file",
  description: "Reads a file.",
  parameters: { type: "object", properties: { path: { type: "string" } }, required: ["path"] },
};

export const readFile = ({ path }) => readFileSync(path, "utf8");
