import { PartyPopper, ScanSearch } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api, type Schema, useLoad } from "@/api";
import { Board, BoardLayout } from "@/board";
import { Button, Card, counted, Empty, Loaded, Page, Progress, Stat } from "@/ui";
import { PlayOut } from "./PlayOut";
import { Question, signed } from "./parts";
import { Solver } from "./Solver";
import { Stages } from "./Stages";

type Step = Schema<"SittingStep">;

export function Sitting() {
  const first = useLoad(() => api.post("/api/practice/today/step", {}));
  const [later, setLater] = useState<Step>();
  const go = async (skip: boolean) => setLater(await api.post("/api/practice/today/step", { skip }));
  return (
    <Loaded load={first}>
      {(step) => <Present step={later ?? step} onNext={() => go(false)} onSkip={() => go(true)} />}
    </Loaded>
  );
}

function Present({ step, onNext, onSkip }: { step: Step; onNext: () => unknown; onSkip: () => unknown }) {
  const { plan, stage, game, task, playout } = step;
  const sum = (field: "done" | "size") => plan.stages.reduce((total, each) => total + each[field], 0);
  const skip = (
    <Button kind="quiet" size="small" onClick={onSkip}>
      Skip this one
    </Button>
  );
  const panel = (
    <Card title={`Today: about ${counted(Math.max(plan.minutes, 1), "minute")} to go`} actions={skip}>
      <Progress value={sum("done") / sum("size")} label="Today's sitting" />
      <Stages plan={plan} present={stage} />
    </Card>
  );
  if (game) return <GameToReview game={game}>{panel}</GameToReview>;
  if (task) {
    return (
      <Solver page="Today" task={task} onNext={onNext}>
        {panel}
      </Solver>
    );
  }
  if (playout) {
    return (
      <PlayOut page="Today" playout={playout} next="Next" onNext={onNext}>
        {panel}
      </PlayOut>
    );
  }
  return <Done plan={plan} />;
}

function GameToReview({ game, children }: { game: Schema<"GameToReview">; children: ComponentChildren }) {
  const { id, white, black, result, opening, fen, colour } = game;
  return (
    <BoardLayout title="Today" class="practice-board" board={<Board fen={fen} orientation={colour} />}>
      <Card>
        <Question colour={colour} title={opening || "A new game"}>
          {white} – {black}, {result}
        </Question>
        <p>See where this game turned, and then come back to Today. Its mistakes will be waiting as puzzles.</p>
        <Button kind="primary" size="large" icon={ScanSearch} href={`/review/${id}`}>
          Review this game
        </Button>
      </Card>
      {children}
    </BoardLayout>
  );
}

function Done({ plan: { tried, solved, rating_change } }: { plan: Schema<"DayPlan"> }) {
  return (
    <Page title="Today" narrow>
      <Card>
        <Empty icon={PartyPopper} title="That is all for today">
          <div class="row centred practice-figures">
            <Stat label="Right first time" value={`${solved} of ${tried}`} />
            <Stat label="Puzzle rating" value={signed(rating_change)} />
          </div>
          <p>What you missed will come back soon, and what you knew only after some days.</p>
          <div class="row centred">
            <Button kind="primary" href="/">
              See your progress
            </Button>
            <Button href="/play">Play a game</Button>
          </div>
        </Empty>
      </Card>
    </Page>
  );
}
