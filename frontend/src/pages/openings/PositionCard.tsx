import { Check, Plus, Swords, Trash2 } from "lucide-preact";
import { api, type Schema } from "@/api";
import { type Colour, START, turnOf } from "@/chess";
import { attempt, Button, Card, classes, confirm, counted, Notice, percent, toast } from "@/ui";
import { Crumbs, type Line } from "./line";
import { sparringAddress } from "./terms";

type Move = Schema<"RepertoireMove">;

interface Props {
  colour: Colour;
  line: Line;
  here: Schema<"RepertoirePosition">;
  /** `here` is still the last position. */
  isStale: boolean;
  onChange: () => void;
}

/** One position of a repertoire: the moves that it has there, and the ways to change them. */
export function PositionCard({ colour, line, here, isStale, onChange }: Props) {
  const isOwn = turnOf(here.place.fen) === colour;
  const isUndecided = isOwn && here.moves.filter((move) => !move.is_aside).length > 1;
  // From `here` and not from the board, so that a click or a late blur changes the position that it was meant for.
  const position = { fen: here.place.start ?? START, moves: here.place.uci };
  const last = here.place.moves.at(-1);

  async function save() {
    const { added } = await api.post("/api/repertoire/{colour}/add", position, { colour });
    toast(`Added ${counted(added, "move")} to your repertoire.`);
    onChange();
  }

  async function choose(move: Move) {
    await api.post(
      "/api/repertoire/{colour}/choose",
      { ...position, moves: [...position.moves, move.uci] },
      { colour },
    );
    onChange();
  }

  async function comment(text: string) {
    await api.post("/api/repertoire/{colour}/comment", { ...position, text }, { colour });
    toast("The note is saved.");
    onChange();
  }

  async function remove() {
    const text = "The lines and notes that only this move leads to go with it.";
    if (!(await confirm({ title: `Remove ${last}?`, text, yes: "Remove", danger: true }))) return;
    const { added } = await api.post("/api/repertoire/{colour}/remove", position, { colour });
    toast(`Removed ${counted(-added, "move")}.`);
    line.cut();
    onChange();
  }

  function status(move: Move) {
    if (!isOwn)
      return (
        <span class={classes("tag", move.is_answered ? "good" : "warn")}>{move.is_answered ? "Ready" : "Gap"}</span>
      );
    if (!isUndecided && !move.is_aside) return <span class="tag good">Your move</span>;
    return (
      <Button size="small" icon={Check} label={`Choose ${move.san}`} onClick={() => choose(move)}>
        Choose
      </Button>
    );
  }

  return (
    <Card
      title={here.place.opening ?? (last ? "Your repertoire" : "Starting position")}
      class="openings-position"
      flush
    >
      <Crumbs line={line} />
      <div class="stack openings-inset">
        {/* A reply is not worth saving by itself: it is saved with its answer. */}
        {here.unsaved > (isOwn ? 1 : 0) && (
          <Button kind="primary" icon={Plus} onClick={save} disabled={isStale}>
            Add {here.unsaved === 1 ? "this move" : `these ${here.unsaved} moves`} to your repertoire
          </Button>
        )}
        {here.notes.map((note) => (
          <p key={note} class="openings-note">
            {note}
          </p>
        ))}
        {isUndecided && <Notice tone="warn">There are several moves here. Choose the one that you will play.</Notice>}
        {isOwn && !here.moves.length && <p class="dim">You have no move here yet. Play one, or take a suggestion.</p>}
      </div>
      {here.moves.length > 0 && (
        <table class="openings-moves" aria-busy={isStale}>
          <thead>
            <tr>
              <th>{isOwn ? "Move" : "Reply"}</th>
              <th class="number">At {here.rating}</th>
              <th class="number">Repertoire</th>
            </tr>
          </thead>
          <tbody>
            {here.moves.map((move) => (
              <tr key={move.uci}>
                <td>
                  <button type="button" class="openings-move" onClick={() => isStale || line.play(move.uci)}>
                    {move.san + move.glyph}
                  </button>
                  {move.is_aside && <small class="dim"> set aside</small>}
                  {move.comment && <small class="dim openings-excerpt">{move.comment}</small>}
                </td>
                <td class="number">{percent(move.peers)}</td>
                <td class="number">{status(move)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {here.comment !== null && (
        <div class="stack openings-inset">
          <textarea
            key={`${here.place.line} ${here.comment}`}
            aria-label={`Note on ${last}`}
            placeholder={`A note on ${last}: the idea, or what to remember`}
            rows={here.comment.length > 120 ? 6 : 2}
            defaultValue={here.comment}
            onBlur={({ currentTarget: { value } }) => value === here.comment || attempt(() => comment(value))}
          />
          <div class="row between">
            <Button
              size="small"
              icon={Swords}
              href={sparringAddress(colour, here.rating, position.moves, here.place.start ?? undefined)}
            >
              Spar from here
            </Button>
            <Button size="small" kind="quiet" icon={Trash2} onClick={remove} disabled={isStale}>
              Remove {last}
            </Button>
          </div>
        </div>
      )}
    </Card>
  );
}
