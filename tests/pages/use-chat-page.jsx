// A page as the AI SDK's own guide would have it. It knows nothing of llmweave.
import { useChat } from "@ai-sdk/react";
import {
  isToolUIPart,
  lastAssistantMessageIsCompleteWithApprovalResponses,
  lastAssistantMessageIsCompleteWithToolCalls,
} from "ai";
import { useState } from "react";
import { createRoot } from "react-dom/client";

const goesOn = (chat) =>
  lastAssistantMessageIsCompleteWithToolCalls(chat) ||
  lastAssistantMessageIsCompleteWithApprovalResponses(chat);

function Tool({ part, decide }) {
  if (part.state === "approval-requested") {
    const { id } = part.approval;
    return (
      <div>
        <pre className="asking">{JSON.stringify(part.input)}</pre>
        <button type="button" onClick={() => decide({ id, approved: true })}>
          Approve
        </button>
        <button type="button" onClick={() => decide({ id, approved: false, reason: "Not now." })}>
          Deny
        </button>
      </div>
    );
  }
  const image = part.output?.content?.find(({ type }) => type === "image");
  if (image) return <img alt="" src={`data:${image.mimeType};base64,${image.data}`} />;
  return <pre className={part.state}>{JSON.stringify(part.output)}</pre>;
}

function Part({ part, decide }) {
  if (isToolUIPart(part)) return <Tool part={part} decide={decide} />;
  return <p className={part.type}>{part.text}</p>;
}

function Page() {
  const [rests, setRests] = useState(0);
  const { messages, sendMessage, addToolOutput, addToolApprovalResponse, error } = useChat({
    sendAutomaticallyWhen: goesOn,
    onToolCall({ toolCall: { toolName, toolCallId } }) {
      if (toolName === "get_language") addToolOutput({ tool: toolName, toolCallId, output: "pt" });
    },
    // Counts how often the chat has come to rest, for the test to wait on.
    onFinish: ({ isError, finishReason, messages }) =>
      setRests(
        (count) =>
          count +
          (isError || finishReason === "stop" || JSON.stringify(messages).includes("approval-requested")
            ? 1
            : 0),
      ),
  });
  return (
    <main data-rests={rests}>
      {messages.map(({ id, role, parts, metadata }) => (
        <section key={id} id={id} className={role} data-tokens={metadata?.usage.outputTokens}>
          {parts.map((part, index) => (
            <Part key={index} part={part} decide={addToolApprovalResponse} />
          ))}
        </section>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form action={(form) => void sendMessage({ text: form.get("text") })}>
        <input name="text" />
      </form>
    </main>
  );
}

createRoot(document.querySelector("div")).render(<Page />);
