import { Target } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Schema } from "@/api";
import type { Colour } from "@/chess";
import { addressOf, Button, Card, capitalised } from "@/ui";
import { labelOf, type Move } from "./qualities";

type Review = Schema<"ShownReview">;
type Side = Schema<"Side">;

const PHASES = ["opening", "middlegame", "endgame"];
const COUNTED = {
  brilliant: "Brilliant",
  great: "Great",
  inaccuracy: "Inaccuracies",
  mistake: "Mistakes",
  blunder: "Blunders",
};

function accuracyText(accuracy: number | null | undefined): string {
  return typeof accuracy === "number" ? `${Math.round(accuracy)}%` : "–";
}

interface Props {
  review: Review;
  ply: number;
  onPly: (ply: number) => void;
}

/** A count leads to the next such move after the one that is shown, and round again. */
function Count({ review, ply, onPly, colour, quality }: Props & { colour: Colour; quality: string }) {
  const plies = review.moves.flatMap((move, index) =>
    move.colour === colour && move.quality === quality ? index + 1 : [],
  );
  const next = plies.find((each) => each > ply) ?? plies[0];
  if (next === undefined) return <span class="dim">0</span>;
  return (
    <button
      type="button"
      class={`count ${quality}`}
      title={`Go to ${capitalised(colour)}'s next`}
      onClick={() => onPly(next)}
    >
      {plies.length}
    </button>
  );
}

function PlayedLike({ side }: { side: Side }) {
  if (!side.played_like) return <>–</>;
  const { rating, low, high } = side.played_like;
  return (
    <>
      {rating}
      <small class="dim range">
        {low} to {high}
      </small>
    </>
  );
}

/** The two sides' figures. */
export function Scorecard(props: Props) {
  const { white, black } = props.review.summary;
  const row = (name: string, cell: (side: Side, colour: Colour) => ComponentChildren, look?: string) => (
    <tr key={name} class={look}>
      <td>{cell(white, "white")}</td>
      <th scope="row">{name}</th>
      <td>{cell(black, "black")}</td>
    </tr>
  );
  const heading = ({ name, rating }: Side, colour: Colour) => (
    <p>
      <span class={`side-dot ${colour}`} role="img" aria-label={capitalised(colour)} />
      <strong>{name}</strong> {rating && <small class="dim">{rating}</small>}
    </p>
  );
  return (
    <table class="scorecard">
      <caption>
        <div>
          {heading(white, "white")}
          {heading(black, "black")}
        </div>
      </caption>
      <tbody>
        {row("Accuracy", (side) => accuracyText(side.accuracy), "large")}
        {PHASES.filter((phase) => phase in white.phases || phase in black.phases).map((phase) =>
          row(capitalised(phase), (side) => accuracyText(side.phases[phase])),
        )}
      </tbody>
      <tbody>
        {Object.entries(COUNTED)
          .filter(([quality]) => quality in white.qualities || quality in black.qualities)
          .map(([quality, name]) => row(name, (_, colour) => <Count {...props} colour={colour} quality={quality} />))}
      </tbody>
      {(white.played_like || black.played_like) && (
        <tbody>
          {row("Played like", (side) => (
            <PlayedLike side={side} />
          ))}
        </tbody>
      )}
    </table>
  );
}

interface MoveLinkProps {
  moves: Move[];
  index: number;
  onPly: (ply: number) => void;
  isCurrent?: boolean;
}

export function MoveLink({ moves, index, onPly, isCurrent }: MoveLinkProps) {
  const move = moves[index];
  return move ? (
    <button
      type="button"
      class={`small-move ${move.quality}`}
      aria-current={isCurrent || undefined}
      onClick={() => onPly(index + 1)}
    >
      {labelOf(move)}
    </button>
  ) : null;
}

export function Story({ review, onPly }: Omit<Props, "ply">) {
  const { story, opening, book_plies: inBook } = review.summary;
  return (
    <>
      <p>{story.join(" ")}</p>
      {opening && (
        <p class="small dim">
          {opening}
          {inBook > 0 && inBook < review.moves.length && (
            <>
              . Out of the book with <MoveLink moves={review.moves} index={inBook} onPly={onPly} />
            </>
          )}
        </p>
      )}
    </>
  );
}

interface FocusProps extends Omit<Props, "ply"> {
  side: Colour;
  /** Whose cards the practice is on. */
  person: number | null;
  isUser: boolean;
}

export function FocusCard({ review, onPly, side, person, isUser }: FocusProps) {
  const { focus, name } = review.summary[side];
  if (!focus) return null;
  return (
    <Card class="focus">
      <div>
        <p class="stat-label">{isUser ? "One thing to work on" : `One thing for ${name} to work on`}</p>
        <h2>{focus.title}</h2>
      </div>
      <p>{focus.tip}</p>
      <div class="row between">
        <div>
          {focus.plies.map((ply) => (
            <MoveLink key={ply} moves={review.moves} index={ply - 1} onPly={onPly} />
          ))}
        </div>
        {person !== null && (
          <Button size="small" icon={Target} href={addressOf("/practice/mistakes", { motif: focus.motif, person })}>
            Practise
          </Button>
        )}
      </div>
    </Card>
  );
}
