import { Microscope } from "lucide-preact";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { arrow, type Colour, resultText } from "@/chess";
import { PersonPicker } from "@/pages/people";
import { AddToSet } from "@/pages/practice/AddToSet";
import { addressOf, Button, Card, counted, Loaded, useQuery } from "@/ui";
import { GameFilters } from "./GameFilters";
import { LeaksCard } from "./Leaks";
import { Crumbs, LineLayout, useLine } from "./line";
import { MoveTable } from "./MoveTable";

function LatestGames({ found, filters, ply }: { found: Schema<"Explored">; filters: object; ply: number }) {
  if (!found.games) return null;
  const all = (
    <Link href={addressOf("/games", { ...filters, fen: found.fen })}>All {counted(found.games, "game")}</Link>
  );
  return (
    <Card title="Games" actions={all} flush>
      <ul class="openings-list">
        {found.latest.map((game) => (
          <li key={game.id}>
            <Link class="row nowrap" href={addressOf("/analyse/{id}", { id: game.id, ply })}>
              <span class="grow ellipsis">
                {game.white} – {game.black}
              </span>
              <span class="nowrap">{resultText(game.result)}</span>
              <small class="dim nowrap">{game.moment.slice(0, 10)}</small>
            </Link>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Explorer({ colour }: { colour: Colour }) {
  const line = useLine();
  const [query, setQuery] = useQuery();
  const { speed, since, until } = query;
  const whose = { person: Number(query.person) || null, everyone: query.person === "all", colour, speed, since, until };
  const load = useLoad(
    () => api.post("/api/openings/explore", { ...line.position, ...whose }),
    [line.key, JSON.stringify(whose)],
  );
  const found = load.data;
  const filters = { name: found?.name, colour: found?.name && colour, speed, since, until };
  // A link from a leak brings the two moves to draw, for its own position only.
  const [at, played, better] = query.leak?.split("-") ?? [];
  const isAtLeak = played && better && at === line.position.moves.join(",");
  const extra = (
    <>
      <Card title="Whose games">
        <PersonPicker
          value={whose.everyone ? null : (whose.person ?? found?.person)}
          onChange={(person) => setQuery({ person: person.id })}
          none="The whole library"
          onNone={() => setQuery({ person: "all" })}
        />
        <GameFilters />
      </Card>
      {found?.person && <LeaksCard whose={{ ...whose, person: found.person }} colour={colour} />}
    </>
  );
  const analyse = addressOf("/analyse", { fen: line.start, moves: String(line.position.moves), side: colour });
  return (
    <LineLayout
      title="Opening explorer"
      colour={colour}
      line={line}
      shapes={isAtLeak ? [arrow(played, "red"), arrow(better)] : []}
      extra={extra}
    >
      <Card
        title={found?.opening ?? (line.played.length ? "Explorer" : "Starting position")}
        actions={<Button kind="quiet" size="small" icon={Microscope} label="Analyse this position" href={analyse} />}
        class="openings-position"
        flush
      >
        <Crumbs line={line} />
        <Loaded load={load}>
          {(found) => (
            <>
              <MoveTable found={found} filters={filters} isStale={load.loading} onMove={line.play} />
              <p class="dim small openings-inset">
                {found.name
                  ? `${counted(found.games, "game")} of ${found.name} with ${colour === "white" ? "White" : "Black"}.`
                  : `${counted(found.games, "game")} in the library.`}{" "}
                Peers are players rated {found.rating}.{" "}
                {!found.games && !line.played.length && (
                  <Link href="/games?import=1">Import your games to see how you score.</Link>
                )}
              </p>
            </>
          )}
        </Loaded>
      </Card>
      <div class="row">
        <AddToSet fen={line.start} moves={line.position.moves} />
      </div>
      {found && <LatestGames found={found} filters={filters} ply={line.played.length} />}
    </LineLayout>
  );
}
