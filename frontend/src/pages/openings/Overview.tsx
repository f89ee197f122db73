// What is left to do in a repertoire, and what it sets for the opponent.
import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema } from "@/api";
import type { Colour } from "@/chess";
import { Button, Card, counted, Field, type Options, percent, Select, useQuery } from "@/ui";
import { addressAt, oneIn, type Place, placeText, showBoard } from "./terms";

interface Props {
  colour: Colour;
  summary: Schema<"RepertoireSummary">;
}

const RATINGS = Array.from({ length: 21 }, (_, step) => 600 + 100 * step);
const DEPTHS: Options<string> = [["", "Any"], ...["3", "5", "8", "12"].map((move) => [move, move] as const)];

/** Links to the board that keep the rating and depth chosen. */
function useAddress(colour: Colour): (place: Place) => string {
  const [{ rating, depth }] = useQuery();
  return (place) => addressAt("/repertoire", colour, place, { rating, depth });
}

export function Choices({ colour, summary }: Props) {
  const addressFor = useAddress(colour);
  if (!summary.choice_count) return null;
  return (
    <Card title={`${counted(summary.choice_count, "choice")} to make`} flush>
      <ul class="openings-list">
        {summary.choices.map(({ place, moves }) => (
          <li key={place.fen}>
            <Link href={addressFor(place)} onClick={showBoard}>
              <span>{placeText(place)}</span>
              <small class="warn">{moves.join(" or ")}?</small>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Coverage({ shares }: { shares: number[] }) {
  return (
    <figure class="openings-coverage">
      <figcaption class="dim small">Percent of games in which you are prepared, up to your move</figcaption>
      <ol>
        {shares.slice(0, 10).map((share, index) => (
          <li key={index} aria-label={`To move ${index + 1}: ${percent(share)}`}>
            <small>{Math.round(100 * share)}</small>
            <i style={{ height: `${3 * share}rem` }} />
            <small class="dim">{index + 1}</small>
          </li>
        ))}
      </ol>
    </figure>
  );
}

export function Gaps({ colour, summary }: Props) {
  const [query, setQuery] = useQuery();
  const addressFor = useAddress(colour);
  const ratings = [...new Set([...RATINGS, summary.rating])].sort((one, other) => one - other);
  return (
    <Card title="Gaps" flush>
      <div class="stack openings-inset">
        <Coverage shares={summary.coverage} />
        <div class="row even">
          <Field label="Against players rated">
            <Select
              value={summary.rating}
              options={ratings.map((rating) => [rating, String(rating)])}
              onChange={(rating) => setQuery({ rating }, { replace: true })}
            />
          </Field>
          <Field label="Up to move">
            <Select
              value={query.depth ?? ""}
              options={DEPTHS}
              onChange={(depth) => setQuery({ depth }, { replace: true })}
            />
          </Field>
        </div>
        {!summary.gaps.length && (
          <p class="dim">
            {summary.coverage[0]
              ? "No gap that early."
              : "No line begins at the starting position yet: add your first move."}
          </p>
        )}
      </div>
      <ul class="openings-list" aria-label="Gaps">
        {summary.gaps.map(({ place, share }) => (
          <li key={place.fen}>
            <Link href={addressFor(place)} onClick={showBoard}>
              <span>{place.line}</span>
              <small class="dim">
                <strong class="warn">{oneIn(share)}</strong> {place.opening && `· ${place.opening}`}
              </small>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Traps({ colour, rating }: { colour: Colour; rating?: number }) {
  const [traps, setTraps] = useState<Schema<"SetTrap">[]>();
  const addressFor = useAddress(colour);
  const find = async () => setTraps(await api.get("/api/repertoire/{colour}/traps", { colour, rating }));
  const button = (
    <Button size="small" icon={Search} onClick={find}>
      Find traps
    </Button>
  );
  return (
    <Card title="Traps" actions={!traps && button} flush>
      {!traps?.length && (
        <p class="dim openings-inset">
          {traps ? "There is no position" : "Positions"} in your lines where people’s likeliest reply loses.
        </p>
      )}
      <ul class="openings-list">
        {traps?.map(({ trap, share }) => (
          <li key={trap.place.fen}>
            <Link href={addressFor(trap.place)} onClick={showBoard}>
              <span>{trap.place.line}?</span>
              <small class="dim">
                {percent(trap.share)} fall for it, in {oneIn(share)}: <span class="good">{trap.punishment}</span> (
                {trap.score})
              </small>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}
