import type { Key } from "@lichess-org/chessground/types";
import { chessgroundDests } from "chessops/compat";
import type { Ref } from "preact";
import { useImperativeHandle, useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Colour, NULL_MOVE, type Played, play, positionOf, type Shape, turnOf } from "@/chess";
import { attempt } from "@/ui";
import { Promotion } from "./Promotion";
import { playMoveSound } from "./sounds";
import { useGround } from "./useGround";

export interface BoardHandle {
  cancelPremove(): void;
}

export interface BoardProps {
  fen: string;
  chess960?: boolean;
  orientation?: Colour;
  /** In UCI. It is marked and, when it leads here from the position shown before, heard. */
  lastMove?: string | null;
  /** Whose pieces can be picked up. */
  movable?: Colour | "both" | null;
  /** Pass the move's position back as `fen`, or the piece returns. If this gives a promise, the board waits for it. */
  onMove?: (move: Played) => unknown;
  /** A premove is played only when the opponent's move arrives: any other change of position drops it. */
  premoves?: boolean;
  /** The page's own arrows and circles. */
  shapes?: Shape[];
  /** The user's. Without `drawn`, they last until the position changes. */
  drawn?: Shape[];
  onDraw?: (shapes: Shape[]) => void;
  handle?: Ref<BoardHandle>;
}

function squaresOf(uci?: string | null): Key[] | undefined {
  return uci && uci !== NULL_MOVE ? ([uci.slice(0, 2), uci.slice(2, 4)] as Key[]) : undefined;
}

export function Board(props: BoardProps) {
  const { fen, chess960 = false, orientation = "white", lastMove, movable, premoves = false } = props;
  const latest = useRef(props);
  latest.current = props;
  const shown = useRef(fen);
  const [promoting, setPromoting] = useState<string>();
  const [movesMade, setMovesMade] = useState(0);

  async function make(uci: string) {
    const { fen, chess960, onMove } = latest.current;
    const move = play(fen, uci, chess960);
    if (move) await attempt(() => onMove?.(move));
    setMovesMade((count) => count + 1);
  }

  const { element, ground } = useGround({
    fen,
    orientation,
    movable: {
      free: false,
      events: {
        after(from, to, { premove }) {
          const promotes = play(latest.current.fen, `${from}${to}q`) !== undefined;
          if (promotes && !premove) setPromoting(from + to);
          else void make(`${from}${to}${promotes ? "q" : ""}`);
        },
      },
    },
    drawable: {
      onChange(shapes) {
        // Chessground wipes the shapes at any left click, which must not erase those that are kept.
        const { drawn, onDraw } = latest.current;
        const isWipe = shapes.length === 0 && !ground.current?.state.drawable.current;
        if (isWipe && drawn) ground.current?.setShapes([...drawn]);
        else onDraw?.(shapes.map(({ orig, dest, brush }) => ({ orig, dest, brush })));
      },
    },
  });

  useImperativeHandle(props.handle ?? null, () => ({ cancelPremove: () => ground.current?.cancelPremove() }), []);

  useLayoutEffect(() => {
    const api = ground.current;
    if (!api) return;
    const position = positionOf(fen);
    const changed = shown.current !== fen;
    const step = changed && lastMove ? play(shown.current, lastMove, chess960) : undefined;
    const advanced = step?.fen.split(" ")[0] === fen.split(" ")[0];
    shown.current = fen;
    if (changed) setPromoting(undefined);
    if (changed && !(advanced && premoves)) api.cancelMove();
    if (!movable) api.cancelMove();
    api.set({
      fen,
      turnColor: position.turn,
      check: position.isCheck(),
      lastMove: squaresOf(lastMove),
      movable: {
        color: movable === "both" ? position.turn : (movable ?? undefined),
        dests: movable ? chessgroundDests(position, { chess960 }) : new Map(),
      },
      premovable: { enabled: premoves },
      drawable: { shapes: [...(props.drawn ?? (changed ? [] : api.state.drawable.shapes))] },
    });
    if (step && advanced) playMoveSound(step.san);
    if (advanced && premoves && movable === position.turn) api.playPremove();
  }, [fen, chess960, lastMove, movable, premoves, movesMade]);

  useLayoutEffect(() => ground.current?.set({ orientation }), [orientation]);
  useLayoutEffect(() => ground.current?.setAutoShapes(props.shapes ?? []), [JSON.stringify(props.shapes)]);
  useLayoutEffect(() => props.drawn && ground.current?.setShapes([...props.drawn]), [JSON.stringify(props.drawn)]);

  function promote(letter?: string) {
    setPromoting(undefined);
    void make(letter ? promoting + letter : "");
  }

  return (
    <div class="board" data-fen={fen}>
      <div ref={element} role="img" aria-label={`Chessboard, ${turnOf(fen)} to move`} />
      {promoting && <Promotion colour={turnOf(fen)} onChoose={promote} />}
    </div>
  );
}
