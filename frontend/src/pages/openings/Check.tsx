import { ListChecks, Target } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { Diagram } from "@/board";
import { arrow, type Colour, resultText } from "@/chess";
import { addressOf, Button, Card, capitalised, counted, Empty, Loaded, Page, Stat } from "@/ui";
import { addressAt, placeText } from "./terms";

type Checked = Schema<"CheckedGame">;
const PAGE = 20;
const MOST = 200;
const VERDICTS = {
  you: ["bad", "You left it"],
  opponent: ["warn", "Opponent left it"],
  end: ["good", "Followed to the end"],
  nobody: ["good", "Never left"],
} as const;

function CheckedGame({ colour, checked: { game, departure, text } }: { colour: Colour; checked: Checked }) {
  const { place, left_by: leftBy, played_uci: played } = departure;
  const [tone, verdict] = VERDICTS[leftBy];
  const isForgotten = leftBy === "you";
  const prepared = isForgotten ? departure.prepared_uci.map((uci) => arrow(uci)) : [];
  const next = { ...place, uci: played && !isForgotten ? [...place.uci, played] : place.uci };
  return (
    <Card class="openings-checked">
      <Diagram
        fen={place.fen}
        orientation={colour}
        shapes={[...prepared, ...(played ? [arrow(played, isForgotten ? "red" : "blue")] : [])]}
      />
      <div class="stack tight">
        <div class="row">
          <span class={`tag ${tone}`}>{verdict}</span>
          <small class="dim">{game.moment.slice(0, 10)}</small>
        </div>
        <Link href={addressOf("/analyse/{id}", { id: game.id, ply: place.uci.length })}>
          {game.white} – {game.black} {resultText(game.result)}
        </Link>
        <small class="dim">{placeText(place)}</small>
        <p>{text}</p>
        {played && (
          <div class="row">
            <Button size="small" href={addressAt("/repertoire", colour, next)}>
              {isForgotten ? "Open the line" : leftBy === "opponent" ? "Prepare an answer" : "Extend the line"}
            </Button>
          </div>
        )}
      </div>
    </Card>
  );
}

export function Check({ colour }: { colour: Colour }) {
  const [games, setGames] = useState(PAGE);
  const load = useLoad(() => api.post("/api/repertoire/{colour}/check", undefined, { colour, games }), [games]);
  const count = (...kinds: string[]) => load.data?.filter((each) => kinds.includes(each.departure.left_by)).length ?? 0;
  const practise = count("you") > 0 && (
    <Button kind="primary" icon={Target} href={addressOf("/openings/practise", { colour })}>
      Practise what you forgot
    </Button>
  );
  return (
    <Page title="Your games against your repertoire" actions={practise}>
      <Loaded load={load}>
        {(checked) =>
          checked.length ? (
            <>
              <Card title={`Your latest ${counted(checked.length, "game")} with ${capitalised(colour)}`}>
                <div class="row even">
                  <Stat label="You left it" value={count("you")} />
                  <Stat label="Opponent left it" value={count("opponent")} />
                  <Stat label="Followed" value={count("end", "nobody")} />
                </div>
              </Card>
              <div class="grid openings-checks">
                {checked.map((each) => (
                  <CheckedGame key={each.game.id} colour={colour} checked={each} />
                ))}
              </div>
              {checked.length === games && games < MOST && (
                <Button onClick={() => setGames(games + PAGE)}>Older games</Button>
              )}
            </>
          ) : (
            <Card>
              <Empty icon={ListChecks} title="Nothing to check yet">
                <p>
                  With a {capitalised(colour)} repertoire and some games, you see here where each game left it, and who
                  left it.
                </p>
                <div class="row centred">
                  <Button href={addressOf("/openings/repertoire", { colour })}>Open the repertoire</Button>
                  <Button href="/games?import=1">Import games</Button>
                </div>
              </Empty>
            </Card>
          )
        }
      </Loaded>
    </Page>
  );
}
