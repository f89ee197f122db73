import { ChevronDown, User } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { Button, Dialog } from "@/ui";
import { PersonList } from "./PersonList";
import { type Person, peopleChanges } from "./people";

interface Props {
  value: number | null | undefined;
  onChange: (person: Person) => unknown;
  label?: string;
  /** Offers a choice of nobody, under this name, such as "Everybody". */
  none?: string;
  onNone?: () => unknown;
}

/** A button with the chosen person's name, which opens a search of everybody in the library. */
export function PersonPicker({ value, onChange, label = "Player", none, onNone }: Props) {
  const [isOpen, setOpen] = useState(false);
  const chosen = useLoad(
    () => (value ? api.get("/api/people/{id}", { id: value }) : null),
    [value, peopleChanges.value],
  );

  function choose(person?: Person) {
    setOpen(false);
    return person ? onChange(person) : onNone?.();
  }

  return (
    <>
      <Button class="person-picker" icon={User} title={label} onClick={() => setOpen(true)}>
        <span class="visually-hidden">{label}: </span>
        <span class="ellipsis">{value ? (chosen.data?.name ?? "…") : (none ?? "Choose a player")}</span>
        <ChevronDown aria-hidden="true" />
      </Button>
      {isOpen && (
        <Dialog title={label} onClose={() => setOpen(false)}>
          <PersonList chosen={value} onChoose={choose} />
          {none && <Button onClick={() => choose()}>{none}</Button>}
        </Dialog>
      )}
    </>
  );
}
