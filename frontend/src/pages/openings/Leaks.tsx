import { Search } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import type { Colour } from "@/chess";
import { Button, Card, counted, Loaded, percent, Spinner } from "@/ui";
import { addressAt, placeText, showBoard } from "./terms";

interface ListProps {
  colour: Colour;
  /** What the explorer's address needs to show the same games. */
  query: object;
}

export function LeakList({ leaks, colour, query }: ListProps & { leaks: Schema<"Leak">[] }) {
  return (
    <ul class="openings-list">
      {leaks.map((leak) => {
        const drawn = `${leak.place.uci}-${leak.uci}-${leak.better_uci}`;
        return (
          <li key={drawn}>
            <Link href={addressAt("", colour, leak.place, { ...query, leak: drawn })} onClick={showBoard}>
              <span>
                {leak.place.line} <strong class="bad nowrap">{leak.move}?</strong>
              </span>
              <small class="dim">
                In {leak.games} of {counted(leak.reached, "game")}, at a cost of {leak.points.toFixed(1)} points.{" "}
                <span class="good nowrap">{leak.better}</span> is better: {leak.better_score}, not {leak.score}.
              </small>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

export function WeakLineList({ lines, colour, query }: ListProps & { lines: Schema<"WeakLine">[] }) {
  return (
    <ul class="openings-list">
      {lines.map((line) => (
        <li key={line.place.fen}>
          <Link href={addressAt("", colour, line.place, query)} onClick={showBoard}>
            <span>{placeText(line.place)}</span>
            <small class="dim">
              <span class="bad">{percent(line.score)}</span> from {counted(line.games, "game")}, where{" "}
              {percent(line.expected)} was to be expected.
            </small>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function LeaksCard({ whose, colour }: { whose: Schema<"WhoseGames">; colour: Colour }) {
  const question = JSON.stringify(whose);
  const [asked, setAsked] = useState<string>();
  const isAsked = asked === question;
  const load = useLoad(() => (isAsked ? api.post("/api/openings/leaks", whose) : null), [isAsked, question]);
  const query = { person: whose.person, speed: whose.speed, since: whose.since, until: whose.until };
  if (!isAsked || load.loading) {
    return (
      <Card title="Leaks">
        <p class="dim">Positions that keep coming up and keep going wrong, the costliest first.</p>
        {isAsked ? (
          <Spinner>The engine is checking the moves played most…</Spinner>
        ) : (
          <Button icon={Search} onClick={() => setAsked(question)}>
            Find leaks
          </Button>
        )}
      </Card>
    );
  }
  return (
    <Loaded load={load}>
      {(found) =>
        found && (
          <>
            <Card title="Leaks" flush>
              <LeakList leaks={found.leaks} colour={colour} query={query} />
              {!found.leaks.length && (
                <p class="dim openings-inset">No mistake is repeated in these {counted(found.games, "game")}.</p>
              )}
            </Card>
            {found.weak_lines.length > 0 && (
              <Card title="Lines that score badly" flush>
                <WeakLineList lines={found.weak_lines} colour={colour} query={query} />
              </Card>
            )}
          </>
        )
      }
    </Loaded>
  );
}
