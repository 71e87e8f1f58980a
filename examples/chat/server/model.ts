// One call of a real provider.
import {
  type ChatMessage,
  encodeRequest,
  type LlmStream,
  type RequestDialect,
  readStream,
  type ToolSpecificationOptions,
} from "llmweave";

export interface Model {
  name: string;
  isScripted: boolean;
  ask(messages: readonly ChatMessage[], tools: readonly ToolSpecificationOptions[]): LlmStream;
}

export interface Provider {
  baseUrl: string;
  modelName: string;
  dialect: RequestDialect;
  apiKey: string | undefined;
  idleTimeoutMs: number;
}

const bearer = (key: string) => ({ authorization: `Bearer ${key}` });
const google = (key: string) => ({ "x-goog-api-key": key });

const KEY_HEADERS: Record<RequestDialect, (key: string) => Record<string, string>> = {
  "openai-chat": bearer,
  "openai-responses": bearer,
  anthropic: (key) => ({ "x-api-key": key }),
  gemini: google,
  "gemini-interactions": google,
  bedrock: bearer,
  ollama: bearer,
  cohere: bearer,
};

export const DIALECTS = Object.keys(KEY_HEADERS) as RequestDialect[];

export function providerModel({ baseUrl, modelName, dialect, apiKey, idleTimeoutMs }: Provider): Model {
  const credentials = apiKey ? KEY_HEADERS[dialect](apiKey) : {};
  return {
    name: modelName,
    isScripted: false,
    ask(messages, toolSpecifications) {
      const { path, headers, body, warnings } = encodeRequest(
        { modelName, messages, toolSpecifications },
        { dialect, stream: true },
      );
      for (const warning of warnings) console.warn(warning);
      const init = { method: "POST", headers: { ...headers, ...credentials }, body };
      return readStream(({ signal }) => fetch(baseUrl + path, { ...init, signal }), { idleTimeoutMs });
    },
  };
}
