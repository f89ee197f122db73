import { BookOpen, Check, type LucideIcon, Puzzle, Repeat, ScanSearch, Target } from "lucide-preact";
import type { Schema } from "@/api";
import { classes, counted } from "@/ui";

type Plan = Schema<"DayPlan">;
type Stage = Schema<"StageRow">["stage"];

const ICONS: Record<Stage, LucideIcon> = {
  games: ScanSearch,
  mistakes: Target,
  repertoire: BookOpen,
  again: Repeat,
  puzzles: Puzzle,
};

function wording(stage: Stage, size: number, { topic, stages }: Plan): [string, string] {
  const awaitsGames = stages.some((each) => each.stage === "games" && each.done < each.size);
  switch (stage) {
    case "games":
      return [`Review ${counted(size, "new game")}`, "See where each one turned"];
    case "mistakes":
      return [`Mend ${awaitsGames ? "up to " : ""}${counted(size, "mistake")}`, "Positions from your own games"];
    case "repertoire":
      return [`Recall ${counted(size, "opening move")}`, "From your repertoire"];
    case "again":
      return [`Revisit ${counted(size, "position")}`, "Homework, endings and puzzles that are due"];
    case "puzzles":
      return [
        `Solve ${counted(size, "puzzle")}`,
        topic ? `Your weakest motif: ${topic.toLowerCase()}` : "At your rating",
      ];
  }
}

/** The parts of a sitting. While it is under way, `present` is the one that is being done. */
export function Stages({ plan, present }: { plan: Plan; present?: Stage | null }) {
  return (
    <ol class={classes("practice-stages", present && "compact")}>
      {plan.stages.map(({ stage, done, size, minutes }) => {
        const [title, detail] = wording(stage, size, plan);
        const Icon = done >= size ? Check : ICONS[stage];
        return (
          <li key={stage} class={classes(done >= size && "done")} aria-current={stage === present ? "step" : undefined}>
            <span class="practice-icon">
              <Icon aria-hidden="true" />
            </span>
            <span class="grow">
              <strong>{title}</strong>
              {!present && <span class="dim small">{detail}</span>}
            </span>
            <span class="dim small number">{done || present ? `${done} of ${size}` : `${minutes} min`}</span>
          </li>
        );
      })}
    </ol>
  );
}
