import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./Button";
import { classes } from "./text";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, children }: DialogProps) {
  const box = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const dialog = box.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={box} class={classes("dialog", wide && "wide")} aria-labelledby={heading} onCancel={onClose}>
      <h2 id={heading}>{title}</h2>
      <div class="stack">{children}</div>
      <Button kind="quiet" class="dialog-close" icon={X} label="Close" onClick={onClose} />
    </dialog>
  );
}

interface Question {
  title: string;
  text?: ComponentChildren;
  /** What agreeing does, as a verb: "Delete". */
  yes: string;
  no?: string;
  danger?: boolean;
}

const asked = signal<(Question & { answer: (agreed: boolean) => void }) | null>(null);

export function confirm(question: Question): Promise<boolean> {
  asked.peek()?.answer(false);
  return new Promise((resolve) => {
    asked.value = {
      ...question,
      answer(agreed) {
        asked.value = null;
        resolve(agreed);
      },
    };
  });
}

export function Confirmation() {
  if (!asked.value) return null;
  const { title, text, yes, no = "Cancel", danger, answer } = asked.value;
  return (
    <Dialog title={title} onClose={() => answer(false)}>
      {text && <p>{text}</p>}
      <div class="row end">
        <Button onClick={() => answer(false)}>{no}</Button>
        <Button kind={danger ? "danger" : "primary"} onClick={() => answer(true)}>
          {yes}
        </Button>
      </div>
    </Dialog>
  );
}
