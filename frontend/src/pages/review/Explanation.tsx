import { Crosshair, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Schema } from "@/api";
import { moveNumber, plyOf } from "@/chess";
import { Button, classes, SaidParts, useShortcuts, useStored } from "@/ui";
import { continued, type Preview, refutationOf, startsWith } from "./preview";
import { labelOf, lookOf, type Move } from "./qualities";
import "./explanation.css";

interface Props {
  move: Move;
  /** The line that is on the board, if one is. Show it with `previewedBoard` and step with `stepsAlong`. */
  preview?: Preview;
  onPreview: (preview?: Preview) => void;
  /** Further things to do with the line that is shown. */
  lineActions?: ComponentChildren;
}

function isShown(preview: Preview | undefined, line: string[]): boolean {
  return preview?.at === line.length && startsWith(preview.line, line);
}

function Sentence({ parts, move, preview, onPreview }: Props & { parts: Schema<"Part">[] }) {
  return (
    <p>
      <SaidParts
        parts={parts}
        isShown={(line) => isShown(preview, line)}
        onShow={(line) => onPreview({ line: continued(move, line), at: line.length })}
      />
    </p>
  );
}

function Line({ move, preview, onPreview, lineActions }: Props & { preview: Preview }) {
  const first = plyOf(move.fen);
  useShortcuts({ Escape: () => onPreview(undefined) });
  return (
    <div class="previewed">
      <p class="grow">
        {preview.line.map((san, index) => (
          <button
            key={index}
            type="button"
            class="said-move"
            aria-pressed={preview.at === index + 1}
            onClick={() => onPreview({ ...preview, at: index + 1 })}
          >
            {index === 0 || (first + index) % 2 === 0 ? moveNumber(first + index) + san : san}
          </button>
        ))}
      </p>
      {lineActions}
      <Button kind="quiet" size="small" icon={X} label="Leave this line" onClick={() => onPreview(undefined)} />
    </div>
  );
}

function plainWords({ quality, best, threat }: Move): string {
  if (quality === "book") return "A known opening move.";
  if (quality === "forced") return "There was no real choice.";
  const verdict = quality === "best" || !best ? "The engine agrees." : `The engine slightly prefers ${best}.`;
  return threat ? `${threat} was threatened. ${verdict}` : verdict;
}

/** What the coach says of one move. Each move that it names can be clicked and played through. */
export function Explanation(props: Props) {
  const { move, preview, onPreview } = props;
  const [isOpen, setOpen] = useStored("review.more", false);
  const [better] = move.better_line;
  const reasons = move.reasons.filter(({ line }) => line.length > 0);
  return (
    <div class="explanation">
      <div class="row between nowrap">
        <h2 class={classes("verdict", move.quality)}>
          {labelOf(move)} <span>{lookOf(move.quality).name}</span>
        </h2>
        {move.more.length > 0 && (
          <Button size="small" kind="quiet" class="nowrap" onClick={() => setOpen(!isOpen)} repeat>
            {isOpen ? "Say less" : "Say more"}
          </Button>
        )}
      </div>
      {move.summary.length ? <Sentence {...props} parts={move.summary} /> : <p class="dim">{plainWords(move)}</p>}
      {isOpen && move.more.map((parts, index) => <Sentence key={index} {...props} parts={parts} />)}
      {move.summary.length > 0 && (
        <div class="row tight">
          {reasons.map(({ title, line, shown }, index) => (
            <Button
              key={index}
              size="small"
              icon={Crosshair}
              title="Show it on the board"
              onClick={() => onPreview({ line: continued(move, line), at: shown })}
            >
              {title}
            </Button>
          ))}
          {move.refutation.length > 0 && (
            <Button size="small" onClick={() => onPreview({ line: refutationOf(move), at: 2 })}>
              Show the refutation
            </Button>
          )}
          {better && (
            <Button size="small" onClick={() => onPreview({ line: move.better_line, at: 1 })}>
              Show {better}
            </Button>
          )}
        </div>
      )}
      {preview && <Line {...props} preview={preview} />}
    </div>
  );
}
