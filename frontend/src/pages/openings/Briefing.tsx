import { Link } from "wouter-preact";
import type { Schema } from "@/api";
import { Diagram } from "@/board";
import { arrow, otherColour } from "@/chess";
import { addressOf, Card, capitalised, Notice, percent } from "@/ui";
import { LeakList, WeakLineList } from "./Leaks";
import { addressAt } from "./terms";

const KINDS = { mistake: "good", "weak line": "good", gap: "warn", "main line": "accent" } as const;

interface Props {
  preparation: Schema<"Preparation">;
  /** What the explorer's address needs to show the same games. */
  query: object;
}

function Plays({ preparation: { briefing, colour }, query }: Props) {
  const hasLately = briefing.plays.some(({ moves }) => moves.some((move) => move.lately !== null));
  return (
    <table class="openings-plays">
      <thead>
        <tr>
          <th>Move</th>
          <th class="number">Expect</th>
          <th class="number">Games</th>
          <th class="number">Score</th>
          {hasLately && (
            <th class="number" title="Its share of their latest 20 games in the position">
              Lately
            </th>
          )}
        </tr>
      </thead>
      {briefing.plays.map(({ place, moves }) => (
        <tbody key={place.fen}>
          <tr>
            <th colSpan={hasLately ? 5 : 4} scope="rowgroup">
              <Link href={addressAt("", colour, place, query)}>
                {place.line ? `After ${place.line}` : "First move"}
              </Link>
            </th>
          </tr>
          {moves.map(({ move, expected, games, score, lately }) => (
            <tr key={move}>
              <td class="nowrap">{move}</td>
              <td class="number">
                <strong>{percent(expected)}</strong>
              </td>
              <td class="number">{games}</td>
              <td class="number">{score !== null && percent(score)}</td>
              {hasLately && <td class="number">{lately !== null && percent(lately)}</td>}
            </tr>
          ))}
        </tbody>
      ))}
    </table>
  );
}

/** It fits one printed page. */
export function Briefing({ preparation, query }: Props) {
  const { briefing, colour, caution } = preparation;
  const own = otherColour(colour);
  return (
    <>
      {caution && <Notice tone="warn">{caution}</Notice>}
      <Card title="Look at these tonight">
        <p class="dim">
          {briefing.coverage === null ? (
            <>
              With a{" "}
              <Link href={addressOf("/openings/repertoire", { colour: own })}>{capitalised(own)} repertoire</Link> you
              would also see where their openings meet it.
            </>
          ) : (
            `Your repertoire takes you to move 5 in ${percent(briefing.coverage)} of games against them.`
          )}
        </p>
        <ol class="openings-tonight">
          {briefing.tonight.map(({ kind, place, why }) => (
            <li key={place.fen}>
              <Diagram
                fen={place.fen}
                orientation={own}
                shapes={place.uci.slice(-1).map((uci) => arrow(uci, "paleBlue"))}
              />
              <div>
                <span class={`tag ${KINDS[kind]}`}>{capitalised(kind)}</span>{" "}
                <Link href={addressAt("/repertoire", own, place)}>{place.line}</Link>
                <p class="small">{why}</p>
              </div>
            </li>
          ))}
        </ol>
      </Card>
      <div class="openings-columns">
        <Card title="What they play" flush>
          <Plays preparation={preparation} query={query} />
        </Card>
        <div class="stack loose">
          <Card title="Mistakes that they repeat" flush>
            <LeakList leaks={briefing.mistakes} colour={colour} query={query} />
            {!briefing.mistakes.length && <p class="dim openings-inset">None found.</p>}
          </Card>
          <Card title="Where they score badly" flush>
            <WeakLineList lines={briefing.weak_lines} colour={colour} query={query} />
            {!briefing.weak_lines.length && <p class="dim openings-inset">No line stands out.</p>}
          </Card>
        </div>
      </div>
    </>
  );
}
