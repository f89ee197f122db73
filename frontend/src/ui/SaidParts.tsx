import type { Schema } from "@/api";

interface Props {
  parts: Schema<"Part">[];
  /** Given the moves, in SAN, that end with the one that was clicked. */
  onShow: (line: string[]) => void;
  isShown?: (line: string[]) => boolean;
}

/** The coach's words, in which every move can be clicked. */
export function SaidParts({ parts, onShow, isShown }: Props) {
  return (
    <>
      {parts.map(({ text, line }, index) =>
        line ? (
          <button
            key={index}
            type="button"
            class="said-move"
            aria-pressed={isShown?.(line)}
            onClick={() => onShow(line)}
          >
            {text}
          </button>
        ) : (
          text
        ),
      )}
    </>
  );
}
