// The report's cards, after the three things to work on.
import { max } from "d3-array";
import { Target } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import type { Schema } from "@/api";
import { addressOf, Button, Card, capitalised, counted, percent, Stat, useQuery } from "@/ui";
import { LineChart } from "./LineChart";
import { Bar, type By, dateText, type Report, ResultBar, SpotsLink, scoreShare, useDrillAddress } from "./parts";

type Group = Schema<"Group">;

const TONES: Record<string, string> = { "worse than peers": "bad", "better than peers": "good" };
const FIRST_THEMES = 6;
const KINDS = [
  { kinds: ["allowed"], title: "Tactics allowed" },
  { kinds: ["missed"], title: "Tactics missed" },
  { kinds: ["positional", "deep"], title: "Positional mistakes" },
];

export function Figures({ report }: { report: Report }) {
  const { games, accuracy, overall, score } = report;
  const verdict = overall.verdict in TONES ? `: ${overall.verdict}` : "";
  return (
    <Card class="report-figures">
      <Stat
        label="Games reviewed"
        value={games.toLocaleString("en")}
        hint={report.unreviewed ? `${report.unreviewed.toLocaleString("en")} not yet` : "all of them"}
      />
      <Stat
        label="Score"
        value={percent(scoreShare(score))}
        hint={`${score.wins} won, ${score.draws} drawn, ${score.losses} lost`}
      />
      <Stat
        label="Accuracy"
        value={accuracy === null ? "–" : `${Math.round(accuracy)}%`}
        hint="the mean of the games"
      />
      <Stat
        label="Mistakes a game"
        value={<SpotsLink by="all">{(overall.mistakes / games).toFixed(1)}</SpotsLink>}
        hint={`peers make ${(overall.expected / games).toFixed(1)}${verdict}`}
      />
    </Card>
  );
}

function ThemeRow({ theme, most }: { theme: Schema<"Theme">; most: number }) {
  const { title, mistakes, points } = theme;
  return (
    <div class="row nowrap">
      <div class="grow stack tight">
        <div class="report-label">
          <SpotsLink by="theme" name={title}>
            {title}
          </SpotsLink>
          <span class="small dim number">
            {mistakes}× · {points.toFixed(1)} points
          </span>
        </div>
        <Bar value={points / most} />
      </div>
      <Button
        kind="quiet"
        size="small"
        class="no-print"
        icon={Target}
        label={`Practise: ${title}`}
        href={useDrillAddress("theme", title)}
      />
    </div>
  );
}

export function Themes({ themes }: { themes: Report["themes"] }) {
  const [isWhole, setWhole] = useState(false);
  const most = max(themes, ({ points }) => points) || 1;
  return (
    <div class="grid">
      {KINDS.map(({ kinds, title }) => {
        const own = themes.filter(({ kind }) => kinds.includes(kind));
        return (
          <Card key={title} title={title}>
            {own.length === 0 && <p class="dim">None in these games.</p>}
            {own.slice(0, isWhole ? undefined : FIRST_THEMES).map((theme) => (
              <ThemeRow key={theme.title} theme={theme} most={most} />
            ))}
            {!isWhole && own.length > FIRST_THEMES && (
              <Button kind="quiet" size="small" onClick={() => setWhole(true)}>
                Show {own.length - FIRST_THEMES} more
              </Button>
            )}
          </Card>
        );
      })}
    </div>
  );
}

interface GroupsProps {
  by: By;
  groups: Group[];
  /** All the groups of the card, whose bars share one scale. */
  among?: Group[];
  nameOf?: (name: string) => string;
}

/** Mistakes a move, with a mark for what peers make in the same positions. */
function Groups({ by, groups, among = groups, nameOf = capitalised }: GroupsProps) {
  const most = max(among, (each) => Math.max(each.mistakes, each.expected) / each.moves) || 1;
  return (
    <>
      {groups.map(({ name, moves, mistakes, expected, verdict }) => (
        <div key={name} class="stack tight">
          <div class="row between">
            <span>
              {nameOf(name)} {verdict in TONES && <span class={`tag ${TONES[verdict]}`}>{verdict}</span>}
            </span>
            <span class="small dim number" title={capitalised(verdict)}>
              {mistakes > 0 ? (
                <SpotsLink by={by} name={name}>
                  <strong>{counted(mistakes, "mistake")}</strong>
                </SpotsLink>
              ) : (
                "none"
              )}{" "}
              in {counted(moves, "move")}; peers {expected.toFixed(1)}
            </span>
          </div>
          <Bar value={mistakes / moves / most} mark={expected / moves / most} tone={TONES[verdict]} />
        </div>
      ))}
    </>
  );
}

export function Phases({ report }: { report: Report }) {
  return (
    <Card title="By phase">
      <Groups by="phase" groups={report.phases} />
      <p class="small dim">
        Bars are mistakes a move. The marks are what players of this rating make in the same positions.
      </p>
    </Card>
  );
}

export function Trend({ trend }: { trend: Report["trend"] }) {
  if (trend.length < 2) return null;
  const names = trend.map(({ start, end }, index) => dateText(index ? end : start) || `${index + 1}`);
  const inHundred = (count: number, moves: number) => (moves ? (100 * count) / moves : null);
  const mistakes = [
    { name: "Mistakes in 100 moves", values: trend.map((each) => inHundred(each.mistakes, each.moves)) },
    { name: "Peers", values: trend.map((each) => inHundred(each.expected, each.moves)), isReference: true },
  ];
  const accuracy = [{ name: "Accuracy", values: trend.map((each) => each.accuracy) }];
  const size = <span class="small dim">Each dot is {counted(trend[0]?.games ?? 1, "game")}</span>;
  return (
    <div class="grid report-pair">
      <Card title="Mistakes over time" actions={size}>
        <LineChart
          label="Mistakes over time"
          names={names}
          series={mistakes}
          format={(value) => value.toFixed(0)}
          fromZero
        />
      </Card>
      <Card title="Accuracy over time" actions={size}>
        <LineChart
          label="Accuracy over time"
          names={names}
          series={accuracy}
          format={(value) => `${value.toFixed(0)}%`}
        />
      </Card>
    </div>
  );
}

export function Conversion({ report: { winning, losing } }: { report: Report }) {
  const [slipped, saved] = [winning.games - winning.wins, losing.games - losing.losses];
  return (
    <Card title="Won and lost positions">
      <div class="stack tight">
        <div class="row between">
          <span>
            {winning.games ? `Won ${winning.wins} of ${counted(winning.games, "won position")}` : "No won position yet"}
          </span>
          {slipped > 0 && <SpotsLink by="slipped">{slipped} slipped away</SpotsLink>}
        </div>
        {winning.games > 0 && <ResultBar score={winning} />}
      </div>
      <div class="stack tight">
        <div class="row between">
          <span>
            {losing.games
              ? `Lost ${losing.losses} of ${counted(losing.games, "lost position")}`
              : "No lost position yet"}
          </span>
          {saved > 0 && <SpotsLink by="saved">{saved} saved</SpotsLink>}
        </div>
        {losing.games > 0 && <ResultBar score={losing} />}
      </div>
      <p class="small dim">A position is won from a win chance of 80%, about four pawns.</p>
    </Card>
  );
}

function OpeningRow({ score, group, player }: { score: Schema<"Score">; group?: Group; player: string }) {
  const [{ since, until, speed }] = useQuery();
  const [family, colour] = score.name.split(", as ");
  const words = family === "Unnamed" ? "" : family;
  return (
    <tr>
      <th scope="row">
        <span class={`side-dot ${colour?.toLowerCase()}`} role="img" aria-label={`As ${colour}`} />
        <Link href={addressOf("/games", { words, name: player, colour: colour?.toLowerCase(), since, until, speed })}>
          {family}
        </Link>
      </th>
      <td class="results-cell">
        <ResultBar score={score} />
      </td>
      <td class="number">{percent(scoreShare(score))}</td>
      <td class="number" title={group && capitalised(group.verdict)}>
        {group?.mistakes ? (
          <SpotsLink by="opening" name={group.name}>
            {group.mistakes}
          </SpotsLink>
        ) : (
          (group?.mistakes ?? "–")
        )}
      </td>
      <td class={`number wide-only ${TONES[group?.verdict ?? ""] ?? "dim"}`}>
        {group ? group.expected.toFixed(1) : "–"}
        {group && group.verdict in TONES && ` (${group.verdict})`}
      </td>
    </tr>
  );
}

export function Openings({ report }: { report: Report }) {
  if (report.results.length === 0) return null;
  return (
    <Card title="Results by opening" flush class="report-openings">
      <table>
        <thead>
          <tr>
            <th scope="col">Opening</th>
            <th scope="col">Results</th>
            <th scope="col" class="number">
              Score
            </th>
            <th scope="col" class="number">
              Mistakes
            </th>
            <th scope="col" class="number wide-only">
              Peers' mistakes
            </th>
          </tr>
        </thead>
        <tbody>
          {report.results.map((score) => (
            <OpeningRow
              key={score.name}
              score={score}
              player={report.player}
              group={report.openings.find(({ name }) => name === score.name)}
            />
          ))}
        </tbody>
      </table>
    </Card>
  );
}

export function Clock({ report }: { report: Report }) {
  const { games, in_trouble: inTrouble, lost_on_time: lost, won_on_time: won, left } = report.clock_use;
  if (games === 0 && report.clocks.length === 0) return null;
  const among = [...report.paces, ...report.clocks];
  const series = [
    { name: `${report.player}'s time left`, values: left.map(({ own }) => own) },
    { name: "Opponents'", values: left.map(({ opponent }) => opponent), isReference: true },
  ];
  return (
    <div class="grid report-pair">
      <Card title="Use of the clock">
        <p>
          In time trouble in {inTrouble} of {counted(games, "game")} with clocks. Lost {lost} on time, and won {won}.
        </p>
        {left.length > 1 && (
          <LineChart
            label="Time left, by move"
            names={left.map(({ move }) => `Move ${move}`)}
            series={series}
            format={percent}
            fromZero
          />
        )}
      </Card>
      <Card title="Mistakes and the clock">
        <Groups by="pace" groups={report.paces} among={among} nameOf={(name) => `In ${name}`} />
        {report.paces.length > 0 && <hr />}
        <Groups by="clock" groups={report.clocks} among={among} nameOf={(name) => `${capitalised(name)} left`} />
      </Card>
    </div>
  );
}
