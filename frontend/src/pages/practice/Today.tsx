import { Castle, Flame, Play, Swords, Upload } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { api, type Schema, useLoad } from "@/api";
import { Diagram } from "@/board";
import { turnOf } from "@/chess";
import { LineChart } from "@/pages/report/LineChart";
import { Button, Card, counted, Loaded, navigate, Page, Progress, Stat } from "@/ui";
import { Stages } from "./Stages";
import "./practice.css";

type Period = Schema<"Period">;

export function Today() {
  const today = useLoad(() => api.get("/api/practice/today"));
  const date = new Date().toLocaleDateString("en-GB", { weekday: "long", day: "numeric", month: "long" });
  const days = today.data?.growth.days ?? 0;
  const streak = days > 1 && (
    <span class="tag warn">
      <Flame aria-hidden="true" /> {days} days in a row
    </span>
  );
  return (
    <Page title="Today" subtitle={today.data?.name ? `${today.data.name} · ${date}` : date} actions={streak}>
      <Loaded load={today}>
        {({ plan, growth, fen }) => (
          <>
            <PlanCard plan={plan} fen={fen} />
            <Growth growth={growth} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function PlanCard({ plan, fen }: { plan: Schema<"DayPlan">; fen: string | null }) {
  async function another() {
    await api.post("/api/practice/today/step", { afresh: true });
    navigate("/practice/today");
  }
  const left = counted(Math.max(plan.minutes, 1), "minute");
  return (
    <Card class="practice-plan">
      <div class="stack loose grow">
        <h2 class="practice-question">
          {plan.is_over
            ? `Done for today: ${plan.solved} of ${plan.tried} right first time`
            : `Your sitting: about ${left}${plan.is_begun ? " to go" : ""}`}
        </h2>
        <Stages plan={plan} />
        <div class="row practice-starts">
          {plan.is_over ? (
            <Button size="large" onClick={another}>
              Another sitting
            </Button>
          ) : (
            <Button kind="primary" size="large" icon={Play} href="/practice/today">
              {plan.is_begun ? "Go on" : "Start"}
            </Button>
          )}
          <Button kind="quiet" icon={Swords} href="/play">
            Play a game
          </Button>
          <Button kind="quiet" icon={Castle} href="/practice/endings">
            Learn an ending
          </Button>
          <Button kind="quiet" icon={Upload} href="/games?import=lichess">
            Import games
          </Button>
        </div>
      </div>
      {fen && (
        <div class="practice-teaser wide-only">
          <Diagram fen={fen} orientation={turnOf(fen)} />
        </div>
      )}
    </Card>
  );
}

function total(periods: Period[], field: (period: Period) => number): number {
  return periods.reduce((sum, period) => sum + field(period), 0);
}

function Figure({
  label,
  value,
  hint,
  children,
}: {
  label: string;
  value: string | number;
  hint: string;
  children?: ComponentChildren;
}) {
  return (
    <Card>
      <Stat label={label} value={value} hint={hint} />
      {children}
    </Card>
  );
}

function Growth({ growth: { periods, rating, ratings, learnt, cards } }: { growth: Schema<"Growth"> }) {
  const games = total(periods, (each) => each.games);
  const aGame = (field: "mistakes" | "expected" | "blunders") =>
    (total(periods, (each) => each[field]) / games).toFixed(1);
  const scored = periods.filter(({ accuracy }) => accuracy !== null);
  const accuracy = total(scored, (each) => (each.accuracy ?? 0) * each.games) / total(scored, (each) => each.games);
  const names = periods.map((_, index) => (index === 0 ? "Earlier" : index === periods.length - 1 ? "Latest" : ""));
  const [hasTrend, later] = [periods.length > 1, "Once a game has been reviewed"];
  return (
    <section class="stack" aria-label="Progress">
      <h2>Progress</h2>
      <div class="grid practice-growth">
        <Figure
          label="Mistakes and blunders a game"
          value={games ? aGame("mistakes") : "–"}
          hint={games ? `Peers make ${aGame("expected")}. Blunders alone: ${aGame("blunders")}` : later}
        >
          {hasTrend && (
            <LineChart
              label="Mistakes a game over time"
              names={names}
              series={[
                { name: "You", values: periods.map((each) => each.mistakes / each.games) },
                { name: "Peers", values: periods.map((each) => each.expected / each.games), isReference: true },
              ]}
              format={String}
              fromZero
            />
          )}
        </Figure>
        <Figure
          label="Accuracy"
          value={scored.length ? `${Math.round(accuracy)}%` : "–"}
          hint={games ? `Over ${counted(games, "reviewed game")}` : later}
        >
          {hasTrend && (
            <LineChart
              label="Accuracy over time"
              names={names}
              series={[{ name: "You", values: periods.map((each) => each.accuracy) }]}
              format={(value) => `${value}%`}
            />
          )}
        </Figure>
        <Figure
          label="Puzzle rating"
          value={rating.puzzles ? rating.rating : "–"}
          hint={rating.puzzles ? `After ${counted(rating.puzzles, "puzzle")}` : "Once you have tried a puzzle"}
        >
          {ratings.length > 1 && (
            <LineChart
              label="Puzzle rating over time"
              names={ratings.map((_, index) =>
                index === 0 ? "Earlier" : index === ratings.length - 1 ? "Latest" : "",
              )}
              series={[{ name: "You", values: ratings }]}
              format={(value) => String(Math.round(value))}
            />
          )}
        </Figure>
        <Figure
          label="Cards learnt"
          value={learnt}
          hint={cards ? `Of ${cards} in your schedule` : "What you miss comes back until you know it"}
        >
          {cards > 0 && <Progress value={learnt / cards} label="Cards learnt" />}
        </Figure>
      </div>
    </section>
  );
}
