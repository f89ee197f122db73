import { Target, TrendingDown, TrendingUp } from "lucide-preact";
import type { Schema } from "@/api";
import { Button, Card, counted, Notice, percent } from "@/ui";
import { SpotDiagram, SpotWords, useDrillAddress, useSpotsAddress } from "./parts";

type Priority = Schema<"Priority">;

function Change({ priority: { earlier, later } }: { priority: Priority }) {
  if (earlier === null || later === null || earlier.toFixed(1) === later.toFixed(1)) return null;
  const Icon = later < earlier ? TrendingDown : TrendingUp;
  return (
    <p class="small dim">
      <Icon aria-hidden="true" /> {later.toFixed(1)} a game in the newer half, {earlier.toFixed(1)} in the older
    </p>
  );
}

function PriorityCard({ priority, rank }: { priority: Priority; rank: number }) {
  const { title, by, name, mistakes, games, points, avoided, tip, example } = priority;
  return (
    <Card class="priority">
      <div class="stack tight">
        <h3>
          <span class="rank">{rank}</span> {title}
        </h3>
        <p class="small dim">
          {points.toFixed(1)} {by === "pace" && "extra"} points lost in {counted(games, "game")}. Peers avoid{" "}
          {percent(avoided)} of these.
        </p>
        <Change priority={priority} />
      </div>
      <p class="tip">{tip}</p>
      <SpotDiagram spot={example} />
      <SpotWords spot={example} />
      <div class="row even no-print">
        <Button href={useSpotsAddress(by, name)}>{counted(mistakes, "position")}</Button>
        <Button kind="primary" icon={Target} href={useDrillAddress(by, name)}>
          Practise
        </Button>
      </div>
    </Card>
  );
}

export function Priorities({ priorities }: { priorities: Priority[] }) {
  return (
    <section class="stack">
      <h2 class="report-heading">What to work on</h2>
      {priorities.length === 0 && <Notice tone="good">These games have no mistakes or blunders.</Notice>}
      <div class="priorities">
        {priorities.map((priority, index) => (
          <PriorityCard key={priority.title} priority={priority} rank={index + 1} />
        ))}
      </div>
    </section>
  );
}
