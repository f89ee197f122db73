import { api, useLoad } from "@/api";
import { unfinished } from "@/pages/jobs/watching";
import { Button, Notice, useStored } from "@/ui";
import { ANONYMOUS, changePeople, type Person, peopleChanges } from "./people";

/** A file's games often carry another name than the one that the user gave, and would then count for nothing. */
export function IsThatYou({ onYes }: { onYes: () => void }) {
  const [denied, setDenied] = useStored<string[]>("not me", []);
  const { data } = useLoad(() => api.get("/api/games/likely-user"), [unfinished.value.length, peopleChanges.value]);
  const person = data?.person;
  if (!person || denied.includes(person.name)) return null;

  async function claim({ id, name }: Person) {
    const { person: me } = await api.get("/api/me");
    const isNamed = me && me.name !== ANONYMOUS;
    await changePeople(
      isNamed ? api.post("/api/people/{id}/merge", { person: id }, { id: me.id }) : api.put("/api/me", { name }),
    );
    onYes();
  }

  return (
    <Notice class="row no-print">
      <span class="grow">
        <strong>Are you {person.name}?</strong> Most of the games here are theirs. If so, your report, openings and
        practice will draw on them.
      </span>
      <Button size="small" kind="primary" onClick={() => claim(person)}>
        Yes, that is me
      </Button>
      <Button size="small" onClick={() => setDenied([...denied, person.name])}>
        No
      </Button>
    </Notice>
  );
}
