import { Lightbulb, Plus } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { api } from "@/api";
import { Board, type BoardHandle, BoardLayout, MoveInput, playSound, Stepper } from "@/board";
import { otherColour, type Played, playLine, playSans, turnOf } from "@/chess";
import { Button, Card, Checkbox, Notice, setQuery, useAction, useQuery } from "@/ui";
import { EndedActions, PlayingActions } from "./Actions";
import { Scoresheet } from "./Scoresheet";
import { Seat } from "./Seat";
import { CoachSays, News, Status } from "./Status";
import { shapesOf, useHints } from "./useHints";
import type { Game, LiveGame } from "./useLiveGame";

/** Call `effect` when `value` changes, but not at first. */
function useChange(value: unknown, effect: () => void): void {
  const last = useRef(value);
  useLayoutEffect(() => {
    if (last.current !== value) effect();
    last.current = value;
  }, [value]);
}

export function GameView({ live, game }: { live: LiveGame; game: Game }) {
  const { id, start, chess960, warning } = game;
  const [query] = useQuery();
  const [isFlipped, setFlipped] = useState(false);
  /** The user's move is on the board at once, before the server has taken it. */
  const [sent, setSent] = useState<{ move: Played; from: string }>();
  /** A move in one of the coach's lines. */
  const [aside, setAside] = useState<Played>();
  const [run] = useAction();
  const handle = useRef<BoardHandle>(null);
  const hints = useHints(game);

  const taken = useMemo(() => playLine(start, game.moves, chess960), [game.moves.join()]);
  const isSending = sent?.from === game.fen;
  const line = isSending ? [...taken, sent.move] : taken;
  const plies = /^\d+$/.test(query.ply ?? "") ? Math.min(Number(query.ply), line.length) : line.length;
  const last = (warning && aside) || line[plies - 1];
  const fen = last?.fen ?? start;
  const isLatest = plies === line.length && last === line.at(-1);
  const isForTwo = game.terms.opponent === null;
  const isLive = isLatest && !game.over && !warning && live.isConnected;
  const mayMove = isLive && !isSending && (isForTwo || turnOf(fen) === game.user);
  const near = isFlipped ? otherColour(game.user) : game.user;

  function show(count: number) {
    setAside(undefined);
    setQuery({ ply: count < line.length ? count : null }, { replace: true });
  }

  useChange(game.fen, () => show(Number.POSITIVE_INFINITY));
  useChange(Boolean(game.over), () => playSound("end"));
  useChange(Boolean(warning), () => warning && playSound("wrong"));

  async function makeMove(move: Played) {
    const sending = { move, from: game.fen };
    setSent(sending);
    try {
      await live.act(api.post("/api/play/{id}/move", { uci: move.uci, fen: game.fen }, { id }));
    } finally {
      setSent((latest) => (latest === sending ? undefined : latest));
    }
  }

  function takeBack() {
    handle.current?.cancelPremove();
    return game.back_to !== null && live.act(api.post("/api/play/{id}/takeback", { to: game.back_to }, { id }));
  }

  const hint = hints.given.at(-1);
  const shapes = warning ? shapesOf(warning, "red") : hint ? shapesOf(hint, "green") : [];
  const board = (
    <Board
      fen={fen}
      chess960={chess960}
      orientation={near}
      lastMove={last?.uci}
      movable={isLive ? (isForTwo ? "both" : game.user) : null}
      premoves={!isForTwo}
      onMove={makeMove}
      shapes={isLatest ? shapes : []}
      handle={handle}
    />
  );
  const heard = live.isConnected ? live.heard : undefined;

  return (
    <BoardLayout
      title="Play"
      class="game"
      board={board}
      above={<Seat key="far" game={game} colour={otherColour(near)} fen={fen} heard={heard} />}
      below={<Seat key="near" game={game} colour={near} fen={fen} heard={heard} />}
    >
      <Card>
        {warning ? (
          <CoachSays
            live={live}
            game={game}
            warning={warning}
            onTakeBack={takeBack}
            onShowLine={(sans) => setAside(playSans(taken.at(-2)?.fen ?? start, sans, chess960).at(-1))}
          />
        ) : (
          <Status live={live} game={game} />
        )}
        {game.over ? (
          <EndedActions live={live} game={game} />
        ) : (
          <PlayingActions live={live} game={game} hints={hints} mayMove={mayMove} onTakeBack={takeBack} />
        )}
        {!game.over && <News live={live} game={game} />}
        {hint && (
          <Notice tone="good">
            <Lightbulb aria-hidden="true" /> {hints.given.map(({ text }) => text).join(" ")}
          </Notice>
        )}
      </Card>
      <Card flush>
        <Scoresheet start={start} line={line} shown={plies} onShow={show} />
        <Stepper
          onFlip={() => setFlipped(!isFlipped)}
          onFirst={plies ? () => show(0) : undefined}
          onBack={plies ? () => show(plies - 1) : undefined}
          onForward={isLatest ? undefined : () => show(plies + 1)}
          onLast={isLatest ? undefined : () => show(line.length)}
        />
      </Card>
      {!game.over && <MoveInput fen={fen} chess960={chess960} disabled={!mayMove} onMove={makeMove} />}
      <div class="row between">
        <Button icon={Plus} href="/play/new">
          New game
        </Button>
        {!isForTwo && !game.over && (
          <Checkbox
            toggle
            label="Coach"
            checked={game.terms.coach}
            onChange={(on) => run(() => live.act(api.post("/api/play/{id}/coach", { on }, { id })))}
          />
        )}
      </div>
    </BoardLayout>
  );
}
