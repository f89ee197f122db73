import { ArrowRight, Eye, Lightbulb, Microscope, RotateCcw, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { Board, BoardLayout, MoveInput, Stepper, stepsAlong } from "@/board";
import { arrow, circle, type Played, playSans } from "@/chess";
import { addressOf, Button, Card, confirm, Notice, Spinner } from "@/ui";
import { AddToSet } from "./AddToSet";
import { Moves, Outcome, Question, Said } from "./parts";
import { type Preview, pictureOf, usePreview } from "./preview";
import { useSolving } from "./useSolving";

interface Props {
  page: string;
  task: Schema<"Task">;
  onNext: () => unknown;
  /** Told when the attempt has gone on record. */
  onRecorded?: () => void;
  /** Cards for the side panel, under the solver's own. */
  children?: ComponentChildren;
}

const LAST_MOVE_DELAY = 400;
const HINT_NAMES = ["Hint", "Which piece?", "Which move?"];

/** Another showing of a card starts afresh. */
export function Solver(props: Props) {
  return <Solving key={`${props.task.card}/${props.task.attempts}`} {...props} />;
}

function Solving({ page, task, onNext, onRecorded, children }: Props) {
  const { fen: start, chess960, colour } = task;
  const { preview, board: previewed, show } = usePreview(chess960);
  const solving = useSolving(task, (why) => show(pictureOf(why)));
  const { played, pending, solution, isBusy } = solving;
  const [isArriving, setArriving] = useState(task.before !== null);
  useEffect(() => {
    const timer = setTimeout(() => setArriving(false), LAST_MOVE_DELAY);
    return () => clearTimeout(timer);
  }, []);

  useEffect(() => solving.recorded && onRecorded?.(), [solving.recorded]);

  const fen = played.at(-1)?.fen ?? start;
  const hint = solving.hints[solving.hinted - 1];
  const hinted = hint?.move ? [arrow(hint.move)] : hint?.square ? [circle(hint.square)] : [];
  const last = pending ?? played.at(-1);
  const live = { fen: last?.fen ?? start, lastMove: last?.uci ?? task.last_move, shapes: pending ? [] : hinted };
  const shown = previewed ?? (isArriving && !last ? { fen: task.before ?? start } : live);
  const isOpen = !solution && !isBusy;

  function move(made: Played) {
    show(undefined);
    return solving.move(made);
  }

  function hintNext() {
    show(undefined);
    return solving.hint();
  }

  function reveal(found: Schema<"Solution"> | null) {
    const isOnLine = found && played.every(({ san }, index) => found.line[index] === san);
    if (found) show({ fen: start, line: found.line, at: isOnLine ? played.length + 1 : 1 });
  }

  async function drop() {
    if (!(await confirm({ title: "Drop this position?", text: "It will not be set again.", yes: "Drop" }))) return;
    await api.delete("/api/practice/cards/{card}", { card: task.card });
    await onNext();
  }

  return (
    <BoardLayout
      title={page}
      class="practice-board"
      board={
        <Board
          {...shown}
          chess960={chess960}
          orientation={colour}
          movable={isOpen && shown === live ? colour : null}
          onMove={move}
        />
      }
    >
      <Card>
        <Question colour={colour} title={task.title}>
          {task.question}
        </Question>
        {task.note && <p>{task.note}</p>}
        <div class="stack practice-feedback" aria-live="polite">
          {solution ? (
            <Ending task={task} solving={solving} solution={solution} preview={preview} onShow={show} />
          ) : (
            <Feedback solving={solving} onShow={show} />
          )}
        </div>
        {solution ? (
          <Button kind="primary" size="large" icon={ArrowRight} onClick={onNext}>
            Next
          </Button>
        ) : (
          <>
            <div class="row even">
              {previewed ? (
                <Button kind="primary" icon={RotateCcw} onClick={() => show(undefined)}>
                  Try again
                </Button>
              ) : (
                <Button icon={Lightbulb} onClick={hintNext} disabled={solving.hinted >= HINT_NAMES.length}>
                  {HINT_NAMES[solving.hinted] ?? "Hint"}
                </Button>
              )}
              <Button icon={Eye} onClick={() => solving.giveUp(reveal)}>
                Show the solution
              </Button>
              <Button kind="quiet" icon={Trash2} label="Drop this position" onClick={drop} />
            </div>
            <MoveInput fen={fen} chess960={chess960} disabled={isBusy} onMove={move} />
          </>
        )}
        {solution && <Onward task={task} solution={solution} />}
      </Card>
      {children}
    </BoardLayout>
  );
}

interface Telling {
  solving: ReturnType<typeof useSolving>;
  onShow: (preview: Preview) => void;
}

function Feedback({ solving: { pending, why, hints, hinted, played, recorded }, onShow }: Telling) {
  const [own, reply] = played.slice(-2);
  if (pending) return <Spinner>Checking…</Spinner>;
  if (why) {
    return (
      <>
        <Notice tone="bad" class="stack tight">
          <strong>Not that one.</strong>
          <Said saying={why} onShow={onShow} />
        </Notice>
        {recorded && <Outcome recorded={recorded} />}
      </>
    );
  }
  if (hinted) return <Notice>{hints[hinted - 1]?.text}</Notice>;
  return own && reply ? (
    <Notice tone="good">
      <strong>{own.san} is right.</strong> The reply is {reply.san}: go on.
    </Notice>
  ) : null;
}

interface Over {
  task: Schema<"Task">;
  solution: Schema<"Solution">;
}

function Ending({ task, solving, solution, preview, onShow }: Over & Telling & { preview?: Preview }) {
  const { played, gaveUp, hasErred, recorded } = solving;
  const own = played.map(({ san }) => san);
  const isOwnWay = !gaveUp && own.join() !== solution.line.join();
  const line = { fen: task.fen, line: solution.line, at: isOwnWay ? 0 : solution.line.length };
  const isOnLine = preview?.fen === task.fen && preview.line.every((san, index) => solution.line[index] === san);
  const at = preview ? (isOnLine ? preview.at : 0) : line.at;
  const verdict = gaveUp ? "The solution" : hasErred ? "You found it in the end." : "Solved.";
  return (
    <>
      <Notice tone={gaveUp ? "info" : "good"} class="stack tight">
        <strong>{verdict}</strong>
        {isOwnWay && <span>Your way is as good as this one:</span>}
        <Moves {...line} at={at} onShow={onShow} />
      </Notice>
      {solution.sayings.map((saying, index) => (
        <Said key={index} saying={saying} onShow={onShow} />
      ))}
      <div class="row tight">
        {solution.rating !== null && <span class="tag accent">Rated {solution.rating}</span>}
        {solution.motifs.map((motif) => (
          <span key={motif} class="tag">
            {motif}
          </span>
        ))}
      </div>
      {recorded && <Outcome recorded={recorded} />}
      <Stepper {...stepsAlong(preview && !isOnLine ? { ...preview, shapes: undefined } : { ...line, at }, onShow)} />
    </>
  );
}

function Onward({ task: { fen, chess960, colour }, solution: { line, game, ply } }: Over) {
  const moves = playSans(fen, line, chess960).map(({ uci }) => uci);
  const position = { fen, moves: moves.join(), side: colour, chess960: chess960 ? 1 : null };
  return (
    <div class="row centred tight">
      <Button kind="quiet" size="small" icon={Microscope} href={addressOf("/analyse", position)}>
        Analyse
      </Button>
      {game !== null && (
        <Button kind="quiet" size="small" href={addressOf(`/review/${game}`, { ply })}>
          See the game
        </Button>
      )}
      <AddToSet fen={fen} chess960={chess960} line={moves} />
    </div>
  );
}
