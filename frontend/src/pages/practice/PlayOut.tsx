import { ArrowRight, Lightbulb, RotateCcw, Undo2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { Board, BoardLayout, MoveInput } from "@/board";
import { arrow, type Played, play } from "@/chess";
import { Button, Card, Notice, Spinner } from "@/ui";
import { AddToSet } from "./AddToSet";
import { Moves, Outcome, Question, Said } from "./parts";
import { usePreview } from "./preview";
import { unhurried, useOneAtATime } from "./useSolving";

interface Props {
  page: string;
  playout: Schema<"Playout">;
  onNext: () => unknown;
  /** What going on is called. */
  next: string;
  /** Set it again, in another position if it has been done. */
  onAgain?: () => unknown;
  children?: ComponentChildren;
}

export function PlayOut(props: Props) {
  return <Playing key={`${props.playout.card}/${props.playout.attempts}`} {...props} />;
}

function Playing({ page, playout, onNext, next, onAgain, children }: Props) {
  const { fen: start, chess960, colour, attempts, card } = playout;
  const { preview, board: previewed, show } = usePreview(chess960);
  const [run, isBusy] = useOneAtATime();
  const [played, setPlayed] = useState<Played[]>([]);
  const [pending, setPending] = useState<Played>();
  const [ending, setEnding] = useState<Schema<"Exchange">>();
  const [hint, setHint] = useState<string>();
  const [hints, setHints] = useState(0);
  const soFar = { attempts, played: played.map(({ uci }) => uci), hints };
  const fen = played.at(-1)?.fen ?? start;
  const isDone = ending?.state === "achieved";

  function resume(moves: Played[]) {
    setPlayed(moves);
    setPending(undefined);
    setEnding(undefined);
    setHint(undefined);
    show(undefined);
  }

  async function judge(move: Played) {
    resume(played);
    setPending(move);
    try {
      const sent = api.post("/api/practice/playouts/{card}/move", { ...soFar, move: move.uci }, { card });
      const exchange = await unhurried(sent);
      const reply = exchange.reply && play(move.fen, exchange.reply, chess960);
      if (exchange.state !== "spoilt") resume([...played, move, ...(reply ? [reply] : [])]);
      if (exchange.state !== "playing") setEnding(exchange);
    } catch (error) {
      setPending(undefined);
      throw error;
    }
  }

  async function showMove() {
    const { move } = await api.post("/api/practice/playouts/{card}/hint", soFar, { card });
    show(undefined);
    setHint(move);
    setHints(Math.min(hints + 1, 3));
  }

  const move = (made: Played) => run(() => judge(made));
  const last = pending ?? played.at(-1);
  const live = { fen: last?.fen ?? start, lastMove: last?.uci, shapes: hint ? [arrow(hint)] : [] };
  const line = played.map(({ san }) => san);
  const at = preview ? (preview.fen === start ? preview.at : 0) : line.length;
  return (
    <BoardLayout
      title={page}
      class="practice-board"
      board={
        <Board
          {...(previewed ?? live)}
          chess960={chess960}
          orientation={colour}
          movable={isBusy || ending || previewed ? null : colour}
          onMove={move}
        />
      }
    >
      <Card>
        <Question colour={colour} title={playout.title}>
          {playout.question}
        </Question>
        <div class="stack practice-feedback" aria-live="polite">
          {isBusy && <Spinner>Thinking…</Spinner>}
          {ending && (
            <Notice tone={isDone ? "good" : "bad"} class="stack tight">
              <strong>{isDone ? "Well played." : "That throws it away."}</strong>
              {ending.sayings.map((saying, index) => (
                <Said key={index} saying={saying} onShow={show} />
              ))}
            </Notice>
          )}
          {ending?.recorded && <Outcome recorded={ending.recorded} />}
        </div>
        <div class="row even">
          {!ending && (
            <Button icon={Lightbulb} onClick={() => run(showMove)}>
              Show a good move
            </Button>
          )}
          {ending && !isDone && (
            <Button kind="primary" icon={Undo2} onClick={() => resume(played)}>
              Take it back
            </Button>
          )}
          {!isDone && (
            <Button icon={RotateCcw} disabled={!played.length || isBusy} onClick={() => resume([])}>
              Start again
            </Button>
          )}
          {isDone && onAgain && (
            <Button icon={RotateCcw} onClick={onAgain}>
              Once more
            </Button>
          )}
          {ending && (
            <Button kind={isDone ? "primary" : "plain"} icon={ArrowRight} onClick={onNext}>
              {next}
            </Button>
          )}
        </div>
        {!isDone && <MoveInput fen={fen} chess960={chess960} disabled={isBusy} onMove={move} />}
        {line.length > 0 && (
          <Moves fen={start} line={line} at={at} onShow={(to) => show(to.at < line.length ? to : undefined)} />
        )}
      </Card>
      <Card title="The idea" actions={<AddToSet fen={start} chess960={chess960} />}>
        <p>{playout.text}</p>
      </Card>
      {children}
    </BoardLayout>
  );
}
