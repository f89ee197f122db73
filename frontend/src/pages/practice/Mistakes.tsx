import { CircleCheck, Download, Inbox } from "lucide-preact";
import { api, type Schema, useLoad } from "@/api";
import { followJob, JobProgress, useJob } from "@/pages/jobs";
import { PersonPicker } from "@/pages/people";
import { Button, Card, capitalised, Empty, Field, Loaded, Page, Select, Stat, useQuery } from "@/ui";
import { Solver } from "./Solver";

export function Mistakes() {
  const [{ person, motif = "" }] = useQuery();
  const next = useLoad(
    () => api.get("/api/practice/mistakes", { person: Number(person) || null, motif }),
    [person, motif],
  );
  return (
    <Loaded load={next}>
      {(mistakes) => {
        if (!mistakes) return <NoGames />;
        return mistakes.task ? (
          <Solver page="Your mistakes" task={mistakes.task} onNext={next.reload}>
            <Choices mistakes={mistakes} />
          </Solver>
        ) : (
          <Page title="Your mistakes" narrow>
            <NothingDue mistakes={mistakes} onReviewed={next.reload} />
            <Choices mistakes={mistakes} />
          </Page>
        );
      }}
    </Loaded>
  );
}

function NoGames() {
  return (
    <Page title="Your mistakes" narrow>
      <Empty icon={Inbox} title="No games yet">
        <p>Each mistake in a reviewed game becomes a puzzle, which comes back until you know it.</p>
        <div class="row centred">
          <Button kind="primary" href="/games?import=lichess">
            Import your games
          </Button>
          <Button href="/play">Play a game</Button>
        </div>
      </Empty>
    </Page>
  );
}

function NothingDue({
  mistakes: { person, counts },
  onReviewed,
}: {
  mistakes: Schema<"Mistakes">;
  onReviewed: () => void;
}) {
  const job = useJob(`review games of ${person}`);
  async function review() {
    await followJob(await api.post("/api/reports/review", { person }));
    onReviewed();
  }
  return (
    <Empty icon={CircleCheck} title={counts.total ? "Nothing is due" : "No mistakes to practise yet"}>
      <p>Each mistake in a reviewed game becomes a puzzle, which comes back until you know it.</p>
      {job ? (
        <JobProgress job={job} />
      ) : (
        <div class="row centred">
          <Button kind="primary" onClick={review}>
            Review more games
          </Button>
          <Button href="/practice/puzzles">Solve puzzles</Button>
        </div>
      )}
    </Empty>
  );
}

function Choices({ mistakes: { person, counts, motifs } }: { mistakes: Schema<"Mistakes"> }) {
  const [{ motif = "" }, setQuery] = useQuery();
  const options = new Map([
    ["", "All"],
    ...motifs.map(({ motif, title, count }) => [motif, `${title} (${count})`] as const),
  ]);
  if (!options.has(motif)) options.set(motif, `${capitalised(motif)} (0)`);
  return (
    <Card>
      <div class="row even">
        <Stat label="Due" value={counts.due} />
        <Stat label="New" value={counts.new} />
        <Stat label="Learnt" value={counts.learnt} />
      </div>
      <Field label="Motif">
        <Select value={motif} options={[...options]} onChange={(chosen) => setQuery({ motif: chosen })} />
      </Field>
      <div class="row between">
        <PersonPicker
          label="Whose mistakes"
          value={person}
          onChange={({ id }) => setQuery({ person: id, motif: null })}
        />
        <Button
          kind="quiet"
          icon={Download}
          disabled={!counts.total}
          href={api.address("/api/practice/mistakes/pgn", { person, motif })}
        >
          Export PGN
        </Button>
      </div>
    </Card>
  );
}
