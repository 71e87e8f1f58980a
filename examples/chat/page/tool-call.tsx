// A tool call's card: its arguments, the question of approval, and its result.
import { useRef } from "react";
import { argumentRows } from "./argument-rows.js";
import { Button } from "./button.js";
import { Rows } from "./media.js";
import type { Call, CallState } from "./tool-state.js";

export type Decide = (decision: { id: string; approved: boolean }) => void;

const LABELS: Record<CallState, string> = {
  writing: "Writing",
  pending: "Pending",
  asking: "Needs approval",
  approved: "Approved",
  denied: "Denied",
  done: "Done",
  failed: "Failed",
  stopped: "Stopped",
  invalid: "Invalid",
  skipped: "Not run",
  unfinished: "Not finished",
};

export function ToolCall({ call, onDecide }: { call: Call; onDecide: Decide | undefined }) {
  const { id, name, argsText, state, result } = call;
  const card = useRef<HTMLElement>(null);

  function decide(approved: boolean) {
    onDecide?.({ id, approved });
    // The buttons go away, and would take the focus with them.
    card.current?.focus();
  }

  return (
    <section ref={card} className="call" data-state={state} aria-label={name} tabIndex={-1}>
      <p className="title">
        <code>{name}</code>
        <span className="state">{LABELS[state]}</span>
      </p>
      <Rows rows={argumentRows(argsText)} />
      {result && <p className="result">{result}</p>}
      {state === "asking" && (
        <p className="decision">
          <Button isOff={!onDecide} onPress={() => decide(false)}>
            Deny
          </Button>
          <Button look="primary" isOff={!onDecide} onPress={() => decide(true)}>
            Approve
          </Button>
        </p>
      )}
    </section>
  );
}
