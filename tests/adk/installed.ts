// tsconfig.json sends "@iqai/adk" here, so that examples/adk finds this folder's copy of it.
// ADK calls langfuse an optional peer but does not load without it, so package.json has that too.
export * from "./node_modules/@iqai/adk/dist/index.js";
