import { makeBoardFen, parseBoardFen } from "chessops/fen";
import { defaultSetup, type Setup } from "chessops/setup";
import { type Piece as Man, ROLES } from "chessops/types";
import { makeSquare, parseSquare } from "chessops/util";
import { Eraser, Hand, Microscope, Repeat2, Swords } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { api } from "@/api";
import { BoardLayout, Piece, useGround } from "@/board";
import { type Colour, otherColour } from "@/chess";
import { addressOf, attempt, Button, Card, Checkbox, Field, Notice, navigate, Segmented, Select, useQuery } from "@/ui";
import { CASTLINGS, castlingRooks, fenOf, passedSquares, problemOf, setupOf } from "./setup";
import "./setup.css";

type Tool = Man | "move" | "erase";

const EMPTY = "8/8/8/8/8/8/8/8 w - - 0 1";
const TURNS = [
  ["white", "White to move"],
  ["black", "Black to move"],
] as const;

interface EditorProps {
  board: Setup["board"];
  orientation: Colour;
  tool: Tool;
  onTool: (tool: Tool) => void;
  onChange: (board: Setup["board"]) => void;
}

/** The board, with a row of spare pieces on each side. A spare piece is dragged on, or chosen and then put down. */
function Editor({ board, orientation, tool, onTool, onChange }: EditorProps) {
  const changed = useRef(onChange);
  changed.current = onChange;
  const { element, ground } = useGround({
    highlight: { lastMove: false },
    animation: { enabled: false },
    draggable: { deleteOnDropOff: true },
    premovable: { enabled: false },
    drawable: { enabled: false },
    events: { change: () => changed.current(parseBoardFen(ground.current?.getFen() ?? "").unwrap()) },
  });
  const placement = makeBoardFen(board);
  useLayoutEffect(() => ground.current?.set({ fen: placement, orientation }), [placement, orientation]);
  useLayoutEffect(() => ground.current?.cancelMove(), [tool]);

  function put({ clientX, clientY }: MouseEvent) {
    ground.current?.state.dom.bounds.clear();
    const square = parseSquare(ground.current?.getKeyAtDomPos([clientX, clientY]) ?? "");
    if (square === undefined || tool === "move") return;
    const next = board.clone();
    const taken = next.take(square);
    if (tool !== "erase" && !(taken?.role === tool.role && taken.color === tool.color)) next.set(square, tool);
    onChange(next);
  }

  function spares(color: Colour) {
    const [other, Icon, name] =
      color === orientation ? (["move", Hand, "Move pieces"] as const) : (["erase", Eraser, "Erase"] as const);
    function drag(event: MouseEvent, man: Man) {
      ground.current?.state.dom.bounds.clear();
      ground.current?.dragNewPiece({ ...man }, event, true);
    }
    return (
      <div class="setup-spares">
        {ROLES.map((role) => (
          <button
            key={role}
            type="button"
            aria-label={`${color} ${role}`}
            aria-pressed={typeof tool === "object" && tool.color === color && tool.role === role}
            onMouseDown={(event) => drag(event, { color, role })}
            onClick={() => onTool({ color, role })}
          >
            <Piece colour={color} role={role} />
          </button>
        ))}
        <button
          type="button"
          aria-label={name}
          title={name}
          aria-pressed={tool === other}
          onClick={() => onTool(other)}
        >
          <Icon aria-hidden="true" />
        </button>
      </div>
    );
  }

  return (
    <div class="stack tight grow">
      {spares(otherColour(orientation))}
      <div class="board" data-fen={placement}>
        <div ref={element} role="img" aria-label="Chessboard" />
        {tool !== "move" && <div class="setup-cover" onPointerDown={put} />}
      </div>
      {spares(orientation)}
    </div>
  );
}

export function SetupPage() {
  const [query, setQuery] = useQuery();
  const [setup, setSetup] = useState(() => setupOf(query.fen ?? "start") ?? defaultSetup());
  const [chess960, setChess960] = useState(query.chess960 === "1");
  const [orientation, setOrientation] = useState<Colour>(query.side === "black" ? "black" : "white");
  const [tool, setTool] = useState<Tool>("move");
  const fen = fenOf(setup, chess960);
  const problem = problemOf(setup);
  const place = { fen, chess960: chess960 ? 1 : null, side: orientation === "black" ? "black" : null };
  const change = (changes: Partial<Setup>) => setSetup((old) => ({ ...old, ...changes }));
  useEffect(() => setQuery(place, { replace: true }), [fen, chess960, orientation]);

  function startWith(text: string) {
    setSetup(setupOf(text) ?? defaultSetup());
  }

  function reset() {
    setSetup(defaultSetup());
    setChess960(false);
  }

  /** The server reads a legal FEN however it was pasted, and knows Chess960 by its castling. */
  async function paste(text: string) {
    const own = setupOf(text);
    if (own && problemOf(own)) return setSetup(own);
    const { tree } = await api.post("/api/parse", { text, chess960 });
    setChess960(tree.chess960);
    startWith(tree.fen);
  }

  async function leaveFor(page: string) {
    await api.post("/api/parse", { text: fen, chess960 }); // it is stricter, and says why
    navigate(addressOf(page, place));
  }

  const editor = (
    <Editor
      board={setup.board}
      orientation={orientation}
      tool={tool}
      onTool={setTool}
      onChange={(board) => change({ board })}
    />
  );
  const passed = passedSquares(setup);
  return (
    <BoardLayout title="Set up a position" class="setup" board={editor}>
      <Card title="Set up a position">
        <div class="row even">
          <Button onClick={reset}>Start</Button>
          <Button onClick={() => startWith(EMPTY)}>Clear</Button>
          <Button icon={Repeat2} onClick={() => setOrientation(otherColour(orientation))} repeat>
            Flip
          </Button>
        </div>
        <Segmented label="To move" value={setup.turn} options={TURNS} onChange={(turn) => change({ turn })} />
        <fieldset class="setup-castling">
          <legend class="field-label">May castle</legend>
          {CASTLINGS.map(([colour, side, label]) => {
            const rooks = castlingRooks(setup, colour, side, chess960);
            const others = rooks.reduce((rights, rook) => rights.without(rook), setup.castlingRights);
            return (
              <Checkbox
                key={label}
                label={label}
                disabled={!rooks.length}
                checked={rooks.some((rook) => setup.castlingRights.has(rook))}
                onChange={(may) => change({ castlingRights: may ? others.with(rooks[0] ?? 0) : others })}
              />
            );
          })}
          <Checkbox label="Chess960" checked={chess960} onChange={setChess960} />
        </fieldset>
        <div class="row even nowrap">
          <Field label="En passant">
            <Select
              value={passed.find((square) => square === setup.epSquare) ?? -1}
              options={[[-1, "None"], ...passed.map((square) => [square, makeSquare(square)] as const)]}
              disabled={!passed.length}
              onChange={(square) => change({ epSquare: square < 0 ? undefined : square })}
            />
          </Field>
          <Field label="Move number">
            <input
              type="number"
              min={1}
              max={9999}
              value={setup.fullmoves}
              onChange={({ currentTarget }) =>
                change({ fullmoves: Math.min(9999, Math.max(1, Math.floor(currentTarget.valueAsNumber) || 1)) })
              }
            />
          </Field>
        </div>
        <Field label="FEN">
          <input
            spellcheck={false}
            value={fen}
            onFocus={({ currentTarget }) => currentTarget.select()}
            onChange={({ currentTarget }) => attempt(() => paste(currentTarget.value))}
          />
        </Field>
        {problem && <Notice tone="warn">{problem}</Notice>}
        <div class="row even">
          <Button kind="primary" icon={Microscope} disabled={!!problem} onClick={() => leaveFor("/analyse")}>
            Analyse
          </Button>
          <Button icon={Swords} disabled={!!problem} onClick={() => leaveFor("/play")}>
            Play from here
          </Button>
        </div>
      </Card>
    </BoardLayout>
  );
}
