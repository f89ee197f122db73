import { ListFilter } from "lucide-preact";
import { useState } from "preact/hooks";
import { PersonPicker } from "@/pages/people";
import { Button, classes, Field, Select, useQuery } from "@/ui";

const COLOURS = [
  ["", "Both colours"],
  ["white", "As White"],
  ["black", "As Black"],
] as const;
const SPEEDS = [
  ["", "All speeds"],
  ["bullet", "Bullet"],
  ["blitz", "Blitz"],
  ["rapid", "Rapid"],
  ["classical", "Classical"],
  ["correspondence", "Correspondence"],
] as const;

/** Whose games the address asks for, and which. */
export function useScope() {
  const [{ person, colour, speed, since, until }] = useQuery();
  const scope = { person: Number(person) || undefined, colour, speed, since, until };
  return { scope, key: JSON.stringify(scope), isFiltered: Boolean(colour || speed || since || until) };
}

function DateField({ label, name }: { label: string; name: "since" | "until" }) {
  const [query, setQuery] = useQuery();
  return (
    <Field label={label}>
      <input
        type="date"
        min="1000-01-01"
        max="9999-12-31"
        value={query[name] ?? ""}
        // A year passes through 0002 and 0020 while it is typed.
        onChange={({ currentTarget }) => currentTarget.validity.valid && setQuery({ [name]: currentTarget.value })}
      />
    </Field>
  );
}

export function Filters({ person }: { person?: number }) {
  const [{ colour = "", speed = "" }, setQuery] = useQuery();
  const { scope, isFiltered } = useScope();
  const [isOpen, setOpen] = useState(isFiltered);
  return (
    <div class={classes("report-filters no-print", !isOpen && "folded")}>
      <PersonPicker
        label="Player"
        value={scope.person ?? person ?? null}
        onChange={({ id }) => setQuery({ person: id })}
      />
      <Button class="phone-only" icon={ListFilter} pressed={isOpen} onClick={() => setOpen(!isOpen)} repeat>
        Filters
      </Button>
      <Field label="Colour">
        <Select<string> value={colour} options={COLOURS} onChange={(colour) => setQuery({ colour })} />
      </Field>
      <Field label="Speed">
        <Select<string> value={speed} options={SPEEDS} onChange={(speed) => setQuery({ speed })} />
      </Field>
      <DateField label="From" name="since" />
      <DateField label="To" name="until" />
      {isFiltered && (
        <Button kind="quiet" onClick={() => setQuery({ colour: null, speed: null, since: null, until: null })}>
          Clear filters
        </Button>
      )}
    </div>
  );
}
