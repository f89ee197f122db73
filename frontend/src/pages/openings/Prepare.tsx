import { Printer, Swords, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { type Colour, otherColour } from "@/chess";
import { ContactField } from "@/pages/games/ImportDialog";
import { followJob, type Job, JobProgress } from "@/pages/jobs";
import { PersonPicker } from "@/pages/people";
import {
  addressOf,
  Button,
  Card,
  capitalised,
  counted,
  Field,
  FileButton,
  Form,
  Loaded,
  Page,
  percent,
  Select,
  Spinner,
  toast,
  useQuery,
} from "@/ui";
import { Briefing } from "./Briefing";
import { GameFilters } from "./GameFilters";

const SITES = [
  ["lichess", "Lichess"],
  ["chess.com", "Chess.com"],
] as const;

function ChooseOpponent({ onChoose }: { onChoose: (person: number) => void }) {
  const [site, setSite] = useState<"lichess" | "chess.com">("lichess");
  const [name, setName] = useState("");
  const [running, setRunning] = useState<Job>();

  async function follow(job: Job) {
    const done = await followJob(job, setRunning).finally(() => setRunning(undefined));
    const [first, ...others] = done.warnings;
    if (first) toast(others.length ? `${first}, and ${counted(others.length, "more warning")}` : first, "bad");
    onChoose(done.outcome?.data as number);
  }

  async function fetchGames({ contact }: Record<string, string>) {
    await follow(await api.post("/api/openings/opponents", { site, user: name.trim(), contact }));
  }

  async function upload([file]: File[]) {
    if (file) await follow(await api.upload("/api/openings/opponents/import", file, { file: file.name, name }));
  }

  return (
    <Page
      title="Prepare for an opponent"
      subtitle="What they play, where they go wrong, and what to look at tonight. Their games stay out of your report."
      narrow
    >
      <Card title="Somebody in your library">
        <PersonPicker value={null} label="Opponent" onChange={(person) => onChoose(person.id)} />
      </Card>
      <Card title="Or bring in their games">
        <Form onSubmit={fetchGames}>
          <div class="row even">
            <Field label="Their name or account">
              <input
                value={name}
                onInput={(event) => setName(event.currentTarget.value)}
                autocapitalize="off"
                required
              />
            </Field>
            <Field label="Site">
              <Select value={site} options={SITES} onChange={setSite} />
            </Field>
          </div>
          {site === "chess.com" && <ContactField />}
          <div class="row">
            <Button kind="primary" type="submit" disabled={!!running}>
              Fetch their games
            </Button>
            <FileButton icon={Upload} onFiles={upload} disabled={!!running}>
              From a PGN file
            </FileButton>
          </div>
        </Form>
        {running && <JobProgress job={running} />}
      </Card>
    </Page>
  );
}

function Prepared({ colour, person }: { colour: Colour; person: number }) {
  const [{ speed, since, until }, setQuery] = useQuery();
  const question = { person, colour: otherColour(colour), speed, since, until };
  const load = useLoad(() => api.post("/api/openings/briefing", question), [JSON.stringify(question)]);
  const found = load.loading ? undefined : load.data;
  const facts = found && [
    found.is_rated ? `Rated ${found.rating}` : `Unrated, taken as ${found.rating}`,
    counted(found.briefing.games, "game"),
    found.briefing.score !== null && `scoring ${percent(found.briefing.score)}`,
    found.latest && `the last of ${found.latest}`,
  ];
  const actions = (
    <>
      {found && (
        <Button kind="primary" icon={Swords} href={addressOf("/play", { colour, like: person, start: 1 })}>
          Spar against their style
        </Button>
      )}
      <Button icon={Printer} onClick={() => print()} disabled={!found}>
        Print
      </Button>
      <Button onClick={() => setQuery({ person: null })}>Another opponent</Button>
    </>
  );
  return (
    <Page
      title={found ? `${found.name} with ${capitalised(found.colour)}` : "Prepare for an opponent"}
      subtitle={facts?.filter(Boolean).join(" · ")}
      actions={actions}
      class="openings-briefing"
    >
      {load.loading ? (
        <Spinner>Going through their games with the engine…</Spinner>
      ) : (
        <Loaded load={load}>
          {(found) => <Briefing preparation={found} query={{ person, speed, since, until }} />}
        </Loaded>
      )}
      <Card title="Which of their games" class="no-print">
        <GameFilters />
      </Card>
    </Page>
  );
}

export function Prepare({ colour }: { colour: Colour }) {
  const [query, setQuery] = useQuery();
  const person = Number(query.person);
  return person ? (
    <Prepared colour={colour} person={person} />
  ) : (
    <ChooseOpponent onChoose={(person) => setQuery({ person })} />
  );
}
