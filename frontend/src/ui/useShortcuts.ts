import { useLayoutEffect, useRef } from "preact/hooks";

function isTyping({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLElement) || !target.matches("input:not([type=checkbox]), textarea, select")) return false;
  const isIdle = target instanceof HTMLInputElement && "shortcutsWhenEmpty" in target.dataset && !target.value;
  return !(isIdle && key.length > 1 && key !== "Delete");
}

/** Keys as `KeyboardEvent.key` names them, or "Ctrl+z" and "Ctrl+Shift+z". They rest during typing and dialogs. */
export function useShortcuts(keys: Record<string, (() => unknown) | undefined>): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    function listen(event: KeyboardEvent) {
      if (event.defaultPrevented || event.altKey || isTyping(event) || document.querySelector("dialog[open]")) return;
      const isPress = event.key === " " || event.key === "Enter";
      if (isPress && event.target instanceof Element && event.target.closest("button, a, input, summary")) return;
      const withCtrl = `Ctrl+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
      const action = latest.current[event.ctrlKey || event.metaKey ? withCtrl : event.key];
      if (!action) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}
