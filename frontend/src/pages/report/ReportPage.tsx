import { ChartLine, Sparkles, Swords } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import { Route, Switch } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { followJob, JobProgress, useJob } from "@/pages/jobs";
import { IsThatYou } from "@/pages/people";
import { addressOf, Button, Card, counted, Empty, Loaded, Notice, Page } from "@/ui";
import { Filters, useScope } from "./Filters";
import { Drill, Positions } from "./Positions";
import { Priorities } from "./Priorities";
import { Clock, Conversion, Figures, Openings, Phases, Themes, Trend } from "./Sections";
import "@/pages/review/sides.css";
import "./report.css";

const FEW_GAMES = 60;
const USEFUL_GAMES = 10;

function NoGames() {
  return (
    <Card>
      <Empty icon={ChartLine} title="There are no games to report on">
        <p>Import some games or play a few, and Kibitz will say what to work on.</p>
        <div class="row centred">
          <Button kind="primary" href="/games?import=lichess">
            Import games
          </Button>
          <Button href="/play">Play</Button>
        </div>
      </Empty>
    </Card>
  );
}

function Body({ view: { report } }: { view: Schema<"ReportView"> }) {
  const { isFiltered } = useScope();
  if (report.games + report.unreviewed === 0) {
    return isFiltered ? <Notice>No game of {report.player} matches these filters.</Notice> : <NoGames />;
  }
  if (report.games === 0) {
    return (
      <>
        <Notice>
          None of these games is reviewed yet. A review takes a few seconds, and ten make a useful report.
        </Notice>
        <Openings report={report} />
      </>
    );
  }
  return (
    <>
      {report.outdated > 0 && (
        <Notice>
          An earlier version of Kibitz reviewed {counted(report.outdated, "game")}. Reviewing them again finds more
          reasons.
        </Notice>
      )}
      <Figures report={report} />
      <Priorities priorities={report.priorities} />
      {report.games < USEFUL_GAMES && (
        <Notice>
          All this rests on {counted(report.games, "reviewed game")}, so take it as a first hint. Ten make a useful
          report.
        </Notice>
      )}
      <h2 class="report-heading">Where the points go</h2>
      <Themes themes={report.themes} />
      <p class="small dim">A point is a whole game's worth of win chance. Mistakes include blunders.</p>
      <Trend trend={report.trend} />
      <div class="grid report-pair">
        <Phases report={report} />
        <Conversion report={report} />
      </div>
      <Clock report={report} />
      <Openings report={report} />
    </>
  );
}

function Overview() {
  const { scope, key } = useScope();
  const load = useLoad(() => api.get("/api/reports", scope), [key]);
  const view = load.data;
  const job = useJob(`review games of ${view?.person}`);

  // It is fetched again when a batch ends, whoever started it, and after each game while one game changes much.
  const step = view && view.report.games < FEW_GAMES && job?.status;
  useLayoutEffect(() => (job ? load.reload : undefined), [job?.id, step]);

  async function reviewMore() {
    const started = await api.post("/api/reports/review", { ...scope, person: view?.person });
    followJob(started).then(load.reload, load.reload);
  }

  const actions = view && view.report.games + view.report.unreviewed > 0 && (
    <>
      <Button icon={Swords} href={addressOf("/play", { like: view.person })}>
        Play against this player
      </Button>
      {view.batch > 0 && (
        <Button kind="primary" icon={Sparkles} disabled={!!job} onClick={reviewMore}>
          Review {view.report.games ? `${view.batch} more` : counted(view.batch, "game")}
        </Button>
      )}
    </>
  );
  return (
    <Page title="Report" subtitle={view?.report.player} actions={actions} class="report">
      {view !== null && <Filters person={view?.person} />}
      {!scope.person && <IsThatYou onYes={load.reload} />}
      {job && (
        <Card>
          <JobProgress job={job} />
        </Card>
      )}
      <Loaded load={load}>{(view) => (view ? <Body view={view} /> : <NoGames />)}</Loaded>
    </Page>
  );
}

export function ReportPage() {
  return (
    <Switch>
      <Route path="/report/positions" component={Positions} />
      <Route path="/report/practise" component={Drill} />
      <Route component={Overview} />
    </Switch>
  );
}
