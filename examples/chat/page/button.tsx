import type { ComponentProps } from "react";

interface Props extends Omit<ComponentProps<"button">, "onClick"> {
  look?: "primary" | "quiet" | "chip";
  /** It is `aria-disabled`, since a disabled button loses the focus. */
  isOff?: boolean;
  onPress?(): void;
}

/** A double click presses once: by the second click, another button may be in this place. */
export function Button({ look, isOff = false, onPress, ...others }: Props) {
  return (
    <button
      type="button"
      className={look ? `button ${look}` : "button"}
      aria-disabled={isOff}
      onClick={({ detail }) => !isOff && detail < 2 && onPress?.()}
      {...others}
    />
  );
}
