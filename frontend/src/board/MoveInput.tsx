import { useRef } from "preact/hooks";
import { type Played, playText } from "@/chess";
import { Form, toast } from "@/ui";

interface Props {
  fen: string;
  chess960?: boolean;
  /** While this is set, or a promise from `onMove` is pending, Enter does nothing. The box keeps its focus. */
  disabled?: boolean;
  /** Whether `--` passes the move. */
  nullMoves?: boolean;
  onMove: (move: Played) => unknown;
}

export function MoveInput({ fen, chess960, disabled, nullMoves, onMove }: Props) {
  const input = useRef<HTMLInputElement>(null);

  function submit() {
    const text = input.current?.value.trim();
    if (disabled || !input.current || !text) return;
    const move = playText(fen, text, chess960);
    if (!move || (move.san === "--" && !nullMoves)) {
      input.current.select();
      return toast(`“${text}” is not a move that you can play here.`, "bad");
    }
    input.current.value = "";
    return onMove(move);
  }

  return (
    <Form class="move-input" onSubmit={submit}>
      <input
        ref={input}
        aria-label="Type a move"
        placeholder="Type a move"
        title="Such as Nf3, O-O or e2e4"
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        data-shortcuts-when-empty
      />
    </Form>
  );
}
