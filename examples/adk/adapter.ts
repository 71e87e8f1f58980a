// A model for @iqai/adk that speaks any HTTP dialect. docs/adk.md shows it in use.
import { type Content as AdkContent, BaseLlm, type LlmRequest } from "@iqai/adk";
import {
  type AiMessageOptions,
  type ChatMessageInput,
  type ChatRequestOptions,
  type EncodeOptions,
  encodeRequest,
  LlmResponse,
  type Part,
  readStream,
  type UserPart,
} from "llmweave";

export interface LlmweaveLlmOptions extends Omit<EncodeOptions, "stream"> {
  model: string;
  baseUrl: string;
  /** Your credentials. */
  headers?: Record<string, string>;
}

/** ADK takes every `text` for the answer, so thinking is saved under another name. */
type SavedPart = Part & { thinking?: string };

/** ADK saves only a response's `content`, so that must say whose signatures it holds. */
interface SavedContent {
  role?: string;
  parts?: SavedPart[];
  origin?: Pick<AiMessageOptions, "dialect" | "wrappedDialect" | "model">;
}

function savedPart({ text, refusal, ...part }: Part): SavedPart {
  const prose = text ?? refusal;
  return prose === undefined ? part : { ...part, [part.thought ? "thinking" : "text"]: prose };
}

const restoredPart = ({ thinking, ...part }: SavedPart): Part =>
  thinking === undefined ? part : { ...part, text: thinking };

function resultsIn({ functionResponse }: Part): ChatMessageInput[] {
  if (!functionResponse) return [];
  const { id, name, response = {} } = functionResponse;
  return [{ role: "tool", id, toolName: name, text: JSON.stringify(response) }];
}

export function messagesOf(contents: readonly SavedContent[]): ChatMessageInput[] {
  return contents.flatMap(({ role, parts = [], origin }): ChatMessageInput[] => {
    if (role !== "user") return [{ role: "assistant", parts: parts.map(restoredPart), ...origin }];
    const said = parts.filter((part) => part.text?.trim() || part.inlineData || part.fileData) as UserPart[];
    return parts.flatMap(resultsIn).concat(said.length ? { role, parts: said } : []);
  });
}

/** Google's schemas have their types in capitals. */
const jsonSchemaOf = (schema: unknown): Record<string, unknown> =>
  JSON.parse(
    JSON.stringify(schema ?? { type: "object" }).replace(
      /"type":"(OBJECT|ARRAY|STRING|NUMBER|INTEGER|BOOLEAN|NULL)"/g,
      (member) => member.toLowerCase(),
    ),
  );

function chatOf(request: LlmRequest, modelName: string): ChatRequestOptions {
  const { tools = [], responseSchema, ...config } = request.config ?? {};
  const { temperature, topP, topK, maxOutputTokens, stopSequences } = config;
  const text = request.getSystemInstructionText()?.trim();
  return {
    modelName,
    messages: [...(text ? [{ role: "system", text } as const] : []), ...messagesOf(request.contents)],
    toolSpecifications: tools
      .flatMap((tool) => ("functionDeclarations" in tool && tool.functionDeclarations) || [])
      .map(({ name = "", description, parameters }) => ({
        name,
        description,
        parameters: jsonSchemaOf(parameters),
      })),
    responseFormat: responseSchema
      ? { type: "JSON", jsonSchema: { name: "answer", schema: responseSchema } }
      : null,
    ...{ temperature, topP, topK, maxOutputTokens, stopSequences },
  };
}

function contentOf(answer: LlmResponse, history: readonly AdkContent[]): SavedContent {
  const { parts, dialect, wrappedDialect, model } = answer.toChatResponse().aiMessage;
  const usedIds = new Set(
    history.flatMap((content) => content.parts ?? []).map((part) => part.functionCall?.id),
  );
  const saved = parts.flatMap((part): SavedPart[] => {
    if (!part.functionCall) return [savedPart(part)];
    // ADK runs every call that it is given, even of a turn that was stopped or cut.
    if (answer.finishKind !== "TOOL_EXECUTION" || answer.interrupted) return [];
    // It pairs results with calls by id over the whole session, and makes up an id where there is none.
    const { id, ...call } = part.functionCall;
    return [{ ...part, functionCall: id && !usedIds.has(id) ? { id, ...call } : call }];
  });
  return { role: "model", parts: saved, origin: { dialect, wrappedDialect, model } };
}

const isAnswerOrCall = (part: Part) => part.text?.trim() || part.functionCall;

export class LlmweaveLlm extends BaseLlm {
  readonly #options: LlmweaveLlmOptions;

  constructor(options: LlmweaveLlmOptions) {
    super(options.model);
    this.#options = options;
  }

  protected async *generateContentAsyncImpl(
    request: LlmRequest,
    stream = false,
  ): AsyncGenerator<LlmResponse, void> {
    const { model, baseUrl, headers: credentials, ...encoding } = this.#options;
    const { path, headers, body, warnings } = encodeRequest(chatOf(request, model), { ...encoding, stream });
    for (const warning of warnings) this.logger.warn(warning);
    // A redirect would take the key to another host.
    const post = {
      method: "POST",
      headers: { ...headers, ...credentials },
      body,
      redirect: "manual" as const,
    };
    const chunks = readStream(({ signal }) => fetch(baseUrl + path, { ...post, signal }), {
      signal: request.config?.abortSignal,
    });

    // ADK runs the calls of partial responses too, and checks each against an output schema.
    const showsProgress = stream && !request.config?.responseSchema;
    for await (const { text, thinking } of chunks) {
      if (!showsProgress || !(text || thinking)) continue;
      const part = savedPart(text ? { text } : { text: thinking ?? "", thought: true });
      yield new LlmResponse({ partial: true, content: { role: "model", parts: [part] } });
    }

    const answer = await chunks.final();
    // ADK drops an errorCode, but reports what is thrown.
    if (answer.errorCode) throw new Error(`${answer.errorCode}: ${answer.errorMessage}`);
    const { id: _, ...members } = answer; // The provider's id would replace the event's.
    const content = contentOf(answer, request.contents);
    // ADK would end the run with no answer and no error.
    if (answer.toolCalls?.length && !answer.interrupted && !content.parts?.some(isAnswerOrCall))
      throw new Error(`The model's tool calls cannot be run. Its turn ended with ${answer.finishKind}.`);
    yield new LlmResponse({ ...members, content });
  }
}
