import { check } from "../base/values.js";
import { noSuchTool, toolFor, verdictOn } from "../decode/tool-check.js";
import { LlmError } from "../model/error.js";
import { isApplicationsOwn } from "../model/error-origin.js";
import type { ToolExecutionResultMessage } from "../model/messages.js";
import { APPROVAL_EVENT, type ApprovalData } from "../read/run-event.js";
import { ToolSpecification } from "../request/tools.js";
import { hasValidToken, issueToken, signedArgs, useToken } from "./approval.js";
import { invalidCallText, type MadeCall } from "./calls.js";
import { errorResultOf, resultOf } from "./result.js";
import type { ToolDefinition } from "./tool.js";

/** A call's result, the request for its approval, or nothing if the client must answer it. */
export type CallOutcome = ToolExecutionResultMessage | { event: string; data: ApprovalData } | undefined;

export interface ToolboxOptions {
  /**
   * Signs each call that waits for approval. Default: random, so that an approval holds only in this
   * process. Give all the processes of a server the same long, random text.
   */
  secret?: string | undefined;
  /** Gets what a tool throws. The model and the page learn only that it failed. */
  onError?: ((error: unknown) => unknown) | undefined;
}

const FAILED = "The tool failed.";
const USED_APPROVAL =
  "The approval has been used or has expired. The call may have run, and was not run again.";
const UNKNOWN_APPROVAL = "The call was not run, since its approval could not be verified.";
const UNKNOWN_APPROVAL_FIX =
  'An approval is not for a call that this server made. If the server restarts or has several processes, give runTools the option "secret".';

function specificationOf(tool: ToolDefinition): ToolSpecification {
  check(
    tool && typeof tool === "object",
    "Each tool is an object: { name, description, parameters, execute }.",
  );
  const { execute, needsApproval, ...options } = tool;
  // Unnoticed, a misspelt `needsApproval` would let the tool run unasked.
  const misspelt = Object.keys(options).find((name) => /approv|confirm/i.test(name));
  check(
    !misspelt || needsApproval !== undefined,
    `The tool "${tool.name}" has "${misspelt}"; call that member "needsApproval".`,
  );
  const specification = tool instanceof ToolSpecification ? tool : new ToolSpecification(options);
  check(!execute || typeof execute === "function", `The execute of "${tool.name}" must be a function.`);
  check(
    ["undefined", "boolean", "function"].includes(typeof needsApproval),
    `The needsApproval of "${tool.name}" must be a boolean or a function.`,
  );
  check(
    execute || !needsApproval,
    `"${tool.name}" needs approval but has no execute. A client that runs a tool can ask the user itself.`,
  );
  return specification;
}

/** Answers calls. Whatever goes wrong in a tool becomes its result. */
export class Toolbox {
  readonly specifications: readonly ToolSpecification[];
  readonly #tools: readonly ToolDefinition[];
  readonly #options: ToolboxOptions;

  constructor(tools: readonly ToolDefinition[], options: ToolboxOptions) {
    const { secret, onError } = options;
    check(Array.isArray(tools), "The option tools is a list: [{ name, description, parameters, execute }].");
    check(secret === undefined || (typeof secret === "string" && secret), "The option secret must be text.");
    check(!onError || typeof onError === "function", "The option onError must be a function.");
    this.specifications = tools.map(specificationOf);
    this.#tools = tools;
    this.#options = options;
  }

  waitsForClient(call: MadeCall): boolean {
    const tool = toolFor(call, this.#tools);
    return Boolean(call.approvalToken || (tool && !tool.execute));
  }

  /** For a call that the model has just made. */
  answer(call: MadeCall, signal: AbortSignal): Promise<CallOutcome> {
    return this.#withTool(call, signal, async (tool, args) => {
      if (!tool.execute) return undefined;
      const asks =
        typeof tool.needsApproval === "function" ? await tool.needsApproval(args) : tool.needsApproval;
      if (!asks) return this.#execute(tool, call, args, signal);
      return {
        event: APPROVAL_EVENT,
        data: { id: call.id, token: await issueToken(call, this.#options.secret) },
      };
    });
  }

  /**
   * For calls that the client says are approved. None runs unless all verify. But once the user has gone on, a
   * call that does not verify only gets an error result: the chat could otherwise never continue.
   */
  async answerApproved(calls: readonly MadeCall[], isPassedOver: boolean, signal: AbortSignal) {
    const verdicts = await Promise.all(calls.map((call) => hasValidToken(call, this.#options.secret)));
    if (verdicts.includes(false)) {
      const error = new LlmError(UNKNOWN_APPROVAL_FIX, { kind: "invalid_request" });
      if (!isPassedOver) throw error;
      await this.#options.onError?.(error);
    }
    return calls.map(async (call, index): Promise<CallOutcome> => {
      if (!verdicts[index]) return errorResultOf(call, UNKNOWN_APPROVAL);
      return this.#withTool({ ...call, args: signedArgs(call) }, signal, (tool, args) => {
        signal.throwIfAborted();
        return useToken(call) ? this.#execute(tool, call, args, signal) : errorResultOf(call, USED_APPROVAL);
      });
    });
  }

  async #withTool(
    call: MadeCall,
    signal: AbortSignal,
    use: (tool: ToolDefinition, args: unknown) => CallOutcome | Promise<CallOutcome>,
  ): Promise<CallOutcome> {
    const tool = toolFor(call, this.#tools);
    if (!tool) return errorResultOf(call, invalidCallText(noSuchTool(call)));
    try {
      const { args = call.args, issues } = await verdictOn(call.args, tool);
      return issues ? errorResultOf(call, invalidCallText(issues)) : await use(tool, args);
    } catch (error) {
      if (!signal.aborted) await this.#options.onError?.(error);
      return errorResultOf(call, isApplicationsOwn(error) ? error.message : FAILED);
    }
  }

  async #execute(tool: ToolDefinition, call: MadeCall, args: unknown, signal: AbortSignal) {
    signal.throwIfAborted();
    check(tool.execute, `The tool "${tool.name}" no longer has execute.`);
    return resultOf(call, await tool.execute(args, { id: call.id, signal }));
  }
}
