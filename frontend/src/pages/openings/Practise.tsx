import { ArrowRight, BookOpen, CircleCheck, Eye, Swords } from "lucide-preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { api, type Schema, useLoad } from "@/api";
import { Board, BoardLayout, MoveInput } from "@/board";
import { arrow, type Colour, lineText, type Played, playLine, playText, START } from "@/chess";
import { addressOf, Button, Card, capitalised, Empty, Loaded, Notice, Page, Stat, useAction, useShortcuts } from "@/ui";
import { addressAt, oneIn, sparringAddress } from "./terms";

type Rehearsal = Schema<"Rehearsal">;
const MOVE_MS = 450;
const MOST_REPLAYED = 6;

function Counts({ rehearsal }: { rehearsal: Rehearsal }) {
  return (
    <div class="row even">
      <Stat label="Due" value={rehearsal.due} />
      <Stat label="New" value={rehearsal.new} />
      <Stat label="Known" value={rehearsal.known} />
    </div>
  );
}

interface DrillProps {
  colour: Colour;
  rehearsal: Rehearsal;
  line: Schema<"PractisedLine">;
  onNext: () => void;
}

/** One line. Only the first try at a move is graded; after a miss the move is shown, and must be played. */
function Drill({ colour, rehearsal, line, onNext }: DrillProps) {
  const { place, steps } = line;
  const start = place.start ?? START;
  const played = useMemo(() => playLine(start, place.uci), []);
  const [ply, setPly] = useState(Math.max(0, steps.findIndex((step) => step.card) - MOST_REPLAYED));
  const [missed, setMissed] = useState<Record<number, string>>({});
  const [aside, setAside] = useState("");
  const [run, isChecking] = useAction();
  const step = steps[ply];
  const fen = played[ply - 1]?.fen ?? start;
  const isAsked = !!step?.card;
  const isShown = ply in missed;
  const misses = Object.keys(missed).length;
  const comment = steps.slice(Math.max(0, ply - 2), ply).findLast((each) => each.comment);
  useShortcuts({ n: step ? undefined : onNext });

  useEffect(() => {
    if (!step || isAsked) return;
    const timer = setTimeout(() => setPly(ply + 1), MOVE_MS);
    return () => clearTimeout(timer);
  }, [ply]);

  async function check(move?: Played) {
    if (!step?.card) return;
    const isRight = move?.fen === played[ply]?.fen;
    if (move && step.also.some((uci) => playText(fen, uci)?.fen === move.fen)) {
      return setAside(`${move.san} is in your repertoire too, but this line goes another way.`);
    }
    if (!isShown)
      await api.post("/api/repertoire/cards/{card}/tries", { move: move?.uci ?? null }, { card: step.card });
    setAside("");
    if (isRight) setPly(ply + 1);
    else setMissed({ ...missed, [ply]: move?.san ?? "" });
  }

  /** A move that comes while another is being checked does not count. */
  const answer = (move?: Played) => run(() => check(move));

  const board = (
    <Board
      fen={fen}
      orientation={colour}
      lastMove={played[ply - 1]?.uci}
      movable={isAsked ? colour : null}
      onMove={answer}
      shapes={step && isShown ? [arrow(step.uci)] : []}
    />
  );
  return (
    <BoardLayout
      title="Practise your repertoire"
      board={board}
      below={<MoveInput fen={fen} disabled={!isAsked || isChecking} onMove={answer} />}
    >
      <Card title={step ? (isAsked ? "Your move" : "The line so far") : (place.opening ?? "The end of the line")}>
        {ply > 0 && <p class="dim">{lineText(start, place.moves.slice(0, ply))}</p>}
        {comment && (
          <p class="openings-note">
            <strong>{comment.san}:</strong> {comment.comment}
          </p>
        )}
        {aside && <Notice>{aside}</Notice>}
        {step && isShown && (
          <Notice tone={missed[ply] ? "bad" : "info"}>
            {missed[ply] && `Not ${missed[ply]}. `}Your move here is <strong>{step.san}</strong>: play it.{" "}
            {step.comment}
          </Notice>
        )}
        {step && isAsked && !isShown && (
          <div class="row between">
            <span>{step.is_new ? "This one is new. What have you prepared?" : "What have you prepared?"}</span>
            <Button icon={Eye} onClick={() => answer()}>
              Show me
            </Button>
          </div>
        )}
        {!step && (
          <>
            <Notice tone={misses ? "warn" : "good"}>
              {misses ? "Line finished. What you missed comes back in ten minutes." : "Line finished, without a slip."}{" "}
              {line.share > 0 && line.share < 1 && `Expect it in ${oneIn(line.share)}.`}
            </Notice>
            <Button kind="primary" icon={ArrowRight} title="Shortcut: N" onClick={onNext}>
              Next line
            </Button>
            <div class="row even">
              <Button
                icon={Swords}
                href={sparringAddress(colour, rehearsal.rating, place.uci, place.start ?? undefined)}
              >
                Play on
              </Button>
              <Button icon={BookOpen} href={addressAt("/repertoire", colour, place)}>
                Open the line
              </Button>
            </div>
          </>
        )}
      </Card>
      <Card title={`Your ${capitalised(colour)} repertoire`}>
        <Counts rehearsal={rehearsal} />
        <p class="dim small">The likeliest lines come first. Moves that you know well are played for you.</p>
        <Button icon={Swords} href={sparringAddress(colour, rehearsal.rating)}>
          Spar with it instead
        </Button>
      </Card>
    </BoardLayout>
  );
}

function Rest({ colour, rehearsal }: { colour: Colour; rehearsal: Rehearsal }) {
  const editing = addressOf("/openings/repertoire", { colour });
  if (!rehearsal.next_due) {
    return (
      <Empty icon={BookOpen} title={`No ${capitalised(colour)} repertoire yet`}>
        <p>Its lines come here to be practised, the likeliest first.</p>
        <Button kind="primary" href={editing}>
          Start a repertoire
        </Button>
      </Empty>
    );
  }
  const next = new Date(1000 * rehearsal.next_due).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return (
    <Empty icon={CircleCheck} title="Nothing is due">
      <p>The next move comes back on {next}.</p>
      <div class="row centred">
        <Button kind="primary" icon={Swords} href={sparringAddress(colour, rehearsal.rating)}>
          Spar with your repertoire
        </Button>
        <Button href={editing}>Fill a gap</Button>
      </div>
    </Empty>
  );
}

export function Practise({ colour }: { colour: Colour }) {
  const [round, setRound] = useState(0);
  const load = useLoad(
    async () => ({ round, ...(await api.post("/api/repertoire/{colour}/line", undefined, { colour })) }),
    [round],
  );
  return (
    <Loaded load={load}>
      {(rehearsal) =>
        rehearsal.line ? (
          <Drill
            key={rehearsal.round}
            colour={colour}
            rehearsal={rehearsal}
            line={rehearsal.line}
            onNext={() => setRound(rehearsal.round + 1)}
          />
        ) : (
          <Page title="Practise your repertoire" narrow>
            <Card>
              <Rest colour={colour} rehearsal={rehearsal} />
            </Card>
          </Page>
        )
      }
    </Loaded>
  );
}
