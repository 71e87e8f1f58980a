export { type ModelFunction, type RunToolsOptions, runTools } from "./run-tools.js";
export { defineTool, type ToolContext, type ToolDefinition } from "./tool.js";
