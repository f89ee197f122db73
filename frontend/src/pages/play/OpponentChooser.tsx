import { useState } from "preact/hooks";
import type { Schema } from "@/api";
import { Button, Dialog } from "@/ui";

type Listed = Schema<"OpponentView">;
type Opponent = Omit<Listed, "key" | "group"> & { key: string | null; group: string };

const FRIEND: Opponent = {
  key: null,
  group: "At one board",
  name: "A friend",
  summary: "Two people take turns at this board.",
  strength: "",
};
const GROUPS = ["Like a person", FRIEND.group, "Engines", "Your own", "From chess history", "Experiments"];

function Description({ opponent }: { opponent: Opponent }) {
  return (
    <span class="opponent grow">
      <span class="row between">
        <strong>{opponent.name}</strong>
        {opponent.strength && <span class="tag">{opponent.strength}</span>}
      </span>
      <span class="dim small">{opponent.summary}</span>
    </span>
  );
}

interface Props {
  opponents: Listed[];
  value: string | null;
  onChange: (key: string | null) => void;
}

export function OpponentChooser({ opponents, value, onChange }: Props) {
  const [isOpen, setOpen] = useState(false);
  const all: Opponent[] = [...opponents, FRIEND];
  const chosen = all.find(({ key }) => key === value);

  function choose(key: string | null) {
    setOpen(false);
    onChange(key);
  }

  function group(name: string) {
    const members = all.filter((each) => each.group === name);
    if (!members.length) return null;
    return (
      <section key={name} class="stack tight" aria-label={name}>
        <h3 class="field-label">{name}</h3>
        <div class="opponents">
          {members.map((each) => (
            <button key={each.key} type="button" aria-pressed={each === chosen} onClick={() => choose(each.key)}>
              <Description opponent={each} />
            </button>
          ))}
        </div>
      </section>
    );
  }

  return (
    <div class="chosen-opponent">
      {chosen && <Description opponent={chosen} />}
      <Button size="small" onClick={() => setOpen(true)}>
        Choose another opponent
      </Button>
      {isOpen && (
        <Dialog title="Whom will you play?" wide onClose={() => setOpen(false)}>
          {GROUPS.map(group)}
          <p class="dim small">
            The old programs are our recreations. Their ratings come from games against each other, and are rough.
          </p>
        </Dialog>
      )}
    </div>
  );
}
