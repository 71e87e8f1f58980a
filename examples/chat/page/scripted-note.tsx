// Says that no model is answering, and offers the prompts that the script knows.
const SUGGESTIONS = ["Plan a walk in Lisbon", "Show an error", "Hit the rate limit"];

export function ScriptedNote({ isBusy, onSend }: { isBusy: boolean; onSend(text: string): void }) {
  return (
    <div className="scripted">
      <p>Answers are scripted.</p>
      {SUGGESTIONS.map((text) => (
        <button key={text} type="button" aria-disabled={isBusy} onClick={() => onSend(text)}>
          {text}
        </button>
      ))}
    </div>
  );
}
