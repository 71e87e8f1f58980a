// The run: model, tools, model, until the model is done or a call needs the user's approval.
import {
  LlmError,
  type LlmStream,
  streamRun,
  type ToolExecutionRequest,
  ToolExecutionResultMessage,
} from "llmweave";
import { z } from "zod";
import { PROGRESS } from "../protocol.js";
import { type RunInput, waitingCalls } from "./history.js";
import type { Model } from "./model.js";
import type { Tool } from "./tools.js";

const MAX_TURNS = 10;

/** A call that does not fit its tool can only fail, so the user is not asked about it. */
function needsApproval(tools: readonly Tool[], call: ToolExecutionRequest): boolean {
  const tool = tools.find(({ name }) => name === call.name);
  return !!tool?.needsApproval && tool.parameters.safeParse(parseArguments(call)).success;
}

/** A custom tool's call is free text, which no tool here takes. */
function parseArguments(call: ToolExecutionRequest): unknown {
  try {
    return JSON.parse(call.arguments);
  } catch {
    return call.arguments;
  }
}

/** A failure goes to the model, which can try again. */
async function execute(tools: readonly Tool[], call: ToolExecutionRequest, signal: AbortSignal) {
  const { id, name: toolName } = call;
  try {
    const tool = tools.find(({ name }) => name === toolName);
    if (!tool) throw new Error(`There is no tool named ${toolName}.`);
    const text = await tool.run(tool.parameters.parse(parseArguments(call)), signal);
    return new ToolExecutionResultMessage({ id, toolName, text });
  } catch (error) {
    const text = error instanceof z.ZodError ? z.prettifyError(error) : String(error);
    return new ToolExecutionResultMessage({ id, toolName, text, isError: true });
  }
}

export function runAgent(model: Model, tools: readonly Tool[], input: RunInput): LlmStream {
  const specifications = tools.map(({ name, description, parameters }) => ({
    name,
    description,
    parameters,
  }));

  return streamRun(async function* ({ signal }) {
    const history = [...input.history];

    async function* executeAll(calls: readonly ToolExecutionRequest[]) {
      for (const call of calls) {
        yield { event: PROGRESS, data: `Running ${call.name}` };
        const result = await execute(tools, call, signal);
        history.push(result);
        yield result;
      }
    }

    yield* executeAll(input.approvedCalls);
    for (let count = 0; count < MAX_TURNS; count++) {
      // This also gives the page a frame to resume from, while the model is still silent.
      yield { event: PROGRESS, data: "Answering" };
      const turn = model.ask(history, specifications);
      yield turn;
      history.push(...turn.messages());
      const calls = waitingCalls(turn.messages());
      const automatic = calls.filter((call) => !needsApproval(tools, call));
      yield* executeAll(automatic);
      if (!calls.length || automatic.length < calls.length) return;
    }
    throw new LlmError(`The model was still calling tools after ${MAX_TURNS} turns.`, { kind: "limit" });
  });
}
