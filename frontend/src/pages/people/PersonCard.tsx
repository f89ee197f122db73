import { ChartLine, Library, Merge, Swords } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { JobProgress, useJob } from "@/pages/jobs";
import { addressOf, attempt, Button, Card, confirm, counted, Dialog, Field, Form, navigate, Select, toast } from "@/ui";
import { changesIn, DetailsFields, detailsOf } from "./DetailsFields";
import { PersonList } from "./PersonList";
import { ANONYMOUS, changePeople, makeProfile, type Person, peopleChanges } from "./people";

const SITES = [
  ["lichess", "Lichess"],
  ["chess.com", "Chess.com"],
] as const;

function About({ person }: { person: Person }) {
  const [details, setDetails] = useState(detailsOf(person));

  async function save() {
    await changePeople(api.put("/api/people/{id}", changesIn(details, person), { id: person.id }));
    toast("Saved.");
  }

  async function claim() {
    const text = `${person.name}'s games, reviews and drills join your own. A name can be split off again.`;
    if (!(await confirm({ title: `Are you ${person.name}?`, text, yes: "Yes, that is me" }))) return;
    const me = await changePeople(api.put("/api/me", { name: person.name }));
    navigate(`/people/${me.id}`, { replace: true });
  }

  return (
    <Card title={person.name} actions={person.is_user && <span class="tag accent">you</span>}>
      <Form onSubmit={save}>
        <DetailsFields value={details} onChange={setDetails} nameLabel="Name" />
        <p class="dim small">Without a rating, that of the latest rated game is taken.</p>
        <div class="row">
          <Button kind="primary" type="submit">
            Save
          </Button>
          {!person.is_user && <Button onClick={claim}>This is me</Button>}
        </div>
      </Form>
    </Card>
  );
}

function Names({ person }: { person: Person }) {
  const [isMerging, setMerging] = useState(false);
  const names = person.names.filter((name) => name !== ANONYMOUS);

  async function merge(other: Person) {
    setMerging(false);
    const text = `${other.name}'s ${counted(other.games, "game")}, with reviews and drills, will count as ${person.name}'s.`;
    if (!(await confirm({ title: "Are these one person?", text, yes: "Merge" }))) return;
    await attempt(() => changePeople(api.post("/api/people/{id}/merge", { person: other.id }, { id: person.id })));
  }

  async function split(name: string) {
    await changePeople(api.post("/api/people/split", { name }));
    toast(`${name} is a person of their own again.`);
  }

  return (
    <Card title="Names">
      <p class="dim">Games under any of these names count as one player's.</p>
      <ul class="person-names">
        {names.map((name) => (
          <li key={name}>
            <span class="grow">{name}</span>
            {names.length > 1 && (
              <Button size="small" kind="quiet" label={`Split off ${name}`} onClick={() => split(name)}>
                Split off
              </Button>
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <Button icon={Merge} onClick={() => setMerging(true)}>
          Merge with another name
        </Button>
      </div>
      {isMerging && (
        <Dialog title={`Who else is ${person.name}?`} onClose={() => setMerging(false)}>
          <PersonList without={person.id} onChoose={merge} />
        </Dialog>
      )}
    </Card>
  );
}

function Accounts({ person }: { person: Person }) {
  const [site, setSite] = useState<(typeof SITES)[number][0]>("lichess");
  const [user, setUser] = useState("");

  async function add() {
    await changePeople(api.post("/api/people/{id}/accounts", { site, user: user.trim() }, { id: person.id }));
    setUser("");
  }

  return (
    <Card title="Accounts">
      <ul class="person-names" hidden={!person.accounts.length}>
        {person.accounts.map((account) => (
          <li key={`${account.site} ${account.user}`}>
            {account.user} <span class="tag">{SITES.find(([key]) => key === account.site)?.[1]}</span>
          </li>
        ))}
      </ul>
      <Form class="row person-account" onSubmit={add}>
        <Field label="Site">
          <Select value={site} options={SITES} onChange={setSite} />
        </Field>
        <Field label="User name" class="grow">
          <input required value={user} onInput={({ currentTarget }) => setUser(currentTarget.value)} />
        </Field>
        <Button type="submit">Add</Button>
      </Form>
    </Card>
  );
}

function Games({ person }: { person: Person }) {
  const job = useJob(`profile ${person.id}`);
  const profile = useLoad(() => api.get("/api/people/{id}/profile", { id: person.id }), [peopleChanges.value, !job]);

  async function learnAgain() {
    await makeProfile(person.id);
    toast("The profile is up to date.");
  }

  return (
    <Card title={counted(person.games, "game")}>
      <div class="row">
        <Button icon={Library} href={addressOf("/games", { name: person.name })}>
          See the games
        </Button>
        <Button icon={ChartLine} href={addressOf("/report", { person: person.id })}>
          Report
        </Button>
        <Button icon={Swords} href={addressOf("/play", { like: person.id })}>
          Play against their style
        </Button>
        {profile.data?.opponent && !job && <Button onClick={learnAgain}>Learn their style again</Button>}
      </div>
      {job && <JobProgress job={job} />}
    </Card>
  );
}

export function PersonCard({ person }: { person: Person }) {
  return (
    <div class="stack">
      <About key={JSON.stringify(detailsOf(person))} person={person} />
      {person.games > 0 && <Games person={person} />}
      <Names person={person} />
      <Accounts person={person} />
    </div>
  );
}
