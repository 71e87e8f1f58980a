// Says that no model is answering, and offers the prompts that the script knows.
import { Button } from "./button.js";

const SUGGESTIONS = ["Plan a walk in Lisbon", "Show an error", "Hit the rate limit"];

export function ScriptedNote({ isBusy, onSend }: { isBusy: boolean; onSend(text: string): void }) {
  return (
    <div className="scripted">
      <p>Answers are scripted.</p>
      {SUGGESTIONS.map((text) => (
        <Button key={text} look="chip" isOff={isBusy} onPress={() => onSend(text)}>
          {text}
        </Button>
      ))}
    </div>
  );
}
