// The guided walk: it stops before each key moment of one side, and lets the player try again.
import { ArrowRight, Lightbulb, RotateCcw, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { Board, BoardLayout, MoveInput, Stepper, stepsAlong } from "@/board";
import { arrow, type Colour, circle, type Played, play, type Shape } from "@/chess";
import { Button, Card, capitalised, Notice, Progress, Spinner } from "@/ui";
import { Explanation } from "./Explanation";
import { type Preview, previewedBoard, shapesAfter } from "./preview";
import { labelOf, type Move } from "./qualities";

interface Props {
  game: number;
  review: Schema<"ShownReview">;
  side: Colour;
  chess960: boolean;
  /** Counted from 1. */
  stop: number;
  onStop: (stop: number) => void;
  /** Back to the review, at this ply. */
  onLeave: (ply: number) => void;
}

type Stage =
  | { name: "asking"; hinted?: boolean }
  | { name: "checking"; tried: Played }
  | { name: "wrong"; tried: Played; why: Move }
  | { name: "right"; tried: Played }
  | { name: "shown" };

/** What a wrong try allows is shown, but not what was better: that is still to be found. */
function withoutAnswer(move: Move): Move {
  const reasons = move.reasons.filter(({ kind }) => kind === "allowed");
  const summary = reasons[0]?.parts ?? [{ text: "There is something better.", line: null }];
  return { ...move, reasons, summary, more: [], better_line: [], better_uci: null };
}

function shapesFor(stage: Stage, move: Move): Shape[] {
  if (stage.name === "wrong") return shapesAfter(stage.why);
  if (stage.name === "shown") return [arrow(move.uci, "paleRed"), arrow(move.better_uci ?? move.uci, "green")];
  if (stage.name !== "asking") return [];
  const hint = stage.hinted && move.better_uci ? [circle(move.better_uci.slice(0, 2))] : [];
  return [arrow(move.uci, "paleRed"), ...hint];
}

function Stop({
  game,
  review,
  side,
  chess960,
  stop,
  onStop,
  onLeave,
  index,
  move,
}: Props & { index: number; move: Move }) {
  const [stage, setStage] = useState<Stage>({ name: "asking" });
  const [preview, setPreview] = useState<Preview>();
  const count = review.stops[side]?.length ?? 0;
  const isOver = stage.name === "right" || stage.name === "shown";
  const explained = stage.name === "wrong" ? stage.why : isOver ? move : undefined;
  const tried = "tried" in stage ? stage.tried : undefined;

  function enter(next: Stage) {
    setPreview(undefined);
    setStage(next);
  }

  async function answer(tried: Played) {
    if (stage.name !== "asking") return;
    enter({ name: "checking", tried });
    try {
      const { why_not: why } = await api.post(
        "/api/reviews/{number}/attempt",
        { index, uci: tried.uci },
        { number: game },
      );
      enter(why ? { name: "wrong", tried, why: withoutAnswer(why) } : { name: "right", tried });
    } catch (error) {
      enter({ name: "asking" });
      throw error;
    }
  }

  const board =
    preview && explained
      ? previewedBoard(explained, preview, chess960)
      : {
          fen: tried?.fen ?? move.fen,
          lastMove: tried?.uci ?? review.moves[index - 1]?.uci,
          shapes: shapesFor(stage, move),
        };
  const idea = move.reasons[0];
  const better = move.better_uci && play(move.fen, move.better_uci, chess960)?.san;

  return (
    <BoardLayout
      title="Guided walk"
      class="review"
      board={
        <Board
          fen={board.fen}
          lastMove={board.lastMove}
          shapes={board.shapes}
          chess960={chess960}
          orientation={side}
          movable={stage.name === "asking" ? side : null}
          onMove={answer}
        />
      }
      below={
        preview ? (
          <Stepper {...stepsAlong(preview, setPreview)} />
        ) : (
          <MoveInput fen={move.fen} chess960={chess960} disabled={stage.name !== "asking"} onMove={answer} />
        )
      }
    >
      <Card
        class="walk"
        title={`Key moment ${stop} of ${count}`}
        actions={
          <Button kind="quiet" size="small" icon={X} label="Leave the walk" onClick={() => onLeave(index + 1)} />
        }
      >
        <Progress label="Key moments done" value={(stop - (isOver ? 0 : 1)) / count} />
        <div class="stack" aria-live="polite">
          {stage.name === "asking" && (
            <p>
              {capitalised(side)} played <strong class={move.quality}>{labelOf(move)}</strong> here. Find a better move.
            </p>
          )}
          {stage.name === "asking" && stage.hinted && (
            <Notice>
              {idea &&
                `${idea.kind === "missed" ? "There is something to find" : "There is something to avoid"}: ${idea.title.toLowerCase()}. `}
              Look at the marked piece.
            </Notice>
          )}
          {stage.name === "checking" && <Spinner>Checking {stage.tried.san}…</Spinner>}
          {stage.name === "right" && <Notice tone="good">Yes, {stage.tried.san} is a good move. In the game:</Notice>}
          {stage.name === "shown" && <Notice>{better} is the move. In the game:</Notice>}
          {explained && <Explanation move={explained} preview={preview} onPreview={setPreview} />}
        </div>
        <div class="row even">
          {stage.name === "asking" && !stage.hinted && (
            <Button icon={Lightbulb} onClick={() => enter({ name: "asking", hinted: true })}>
              Hint
            </Button>
          )}
          {stage.name === "wrong" && (
            <Button kind="primary" icon={RotateCcw} onClick={() => enter({ name: "asking" })}>
              Try again
            </Button>
          )}
          {!isOver && (
            <Button disabled={stage.name === "checking"} onClick={() => enter({ name: "shown" })}>
              Show the answer
            </Button>
          )}
          {isOver && (
            <Button kind="primary" icon={ArrowRight} onClick={() => (stop < count ? onStop(stop + 1) : onLeave(0))}>
              {stop < count ? "Next moment" : "Finish"}
            </Button>
          )}
        </div>
      </Card>
    </BoardLayout>
  );
}

/** The index of the move at a stop, if there is such a stop. */
export function indexAt(review: Props["review"], side: Colour, stop: number): number | undefined {
  return review.stops[side]?.[stop - 1];
}

export function Walk(props: Props) {
  const index = indexAt(props.review, props.side, props.stop) ?? -1;
  const move = props.review.moves[index];
  return move ? <Stop key={index} {...props} index={index} move={move} /> : null;
}
