import { UserPlus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { useLocation } from "wouter-preact";
import { api, useLoad } from "@/api";
import { Button, Card, Dialog, Empty, Field, Form, Loaded, navigate, Page } from "@/ui";
import { PersonCard } from "./PersonCard";
import { PersonList } from "./PersonList";
import { changePeople, peopleChanges } from "./people";

function AddPerson({ onClose }: { onClose: () => void }) {
  async function add({ name = "" }: Record<string, string>) {
    const person = await changePeople(api.post("/api/people", { name }));
    onClose();
    navigate(`/people/${person.id}`);
  }

  return (
    <Dialog title="Add a pupil or an opponent" onClose={onClose}>
      <Form onSubmit={add}>
        <Field label="Their name" hint="Everybody in your imported games is here already.">
          <input name="name" required maxLength={200} />
        </Field>
        <Button kind="primary" type="submit">
          Add them
        </Button>
      </Form>
    </Dialog>
  );
}

/** At /people/ID that person, and at /people the user. */
export function PeoplePage() {
  const [path] = useLocation();
  const [isAdding, setAdding] = useState(false);
  const id = Number(path.split("/")[2]);
  const shown = useLoad(
    async () => (id ? api.get("/api/people/{id}", { id }) : (await api.get("/api/me")).person),
    [id, peopleChanges.value],
  );
  const add = (
    <Button icon={UserPlus} onClick={() => setAdding(true)}>
      Add a person
    </Button>
  );

  return (
    <Page title="People" subtitle="You, your pupils and your opponents." actions={add}>
      <div class="people">
        <Card>
          <PersonList chosen={shown.data?.id} onChoose={(person) => navigate(`/people/${person.id}`)} />
        </Card>
        <Loaded load={shown}>
          {(person) =>
            person ? (
              <PersonCard key={person.id} person={person} />
            ) : (
              <Empty icon={Users} title="Kibitz does not know you yet">
                <Button kind="primary" href="/">
                  Say who you are
                </Button>
              </Empty>
            )
          }
        </Loaded>
      </div>
      {isAdding && <AddPerson onClose={() => setAdding(false)} />}
    </Page>
  );
}
