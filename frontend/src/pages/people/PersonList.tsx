import { useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { Loaded } from "@/ui";
import { describe, type Person, peopleChanges } from "./people";
import "./people.css";

const TYPING_MS = 120;
const LISTED = 50;

interface Props {
  chosen?: number | null;
  without?: number;
  onChoose: (person: Person) => unknown;
}

/** The user and the busiest players, and a search that finds everybody else. */
export function PersonList({ chosen, without, onChoose }: Props) {
  const [words, setWords] = useState("");
  const found = useLoad(() => api.get("/api/people", { words }), [words, peopleChanges.value], words ? TYPING_MS : 0);

  function row(person: Person) {
    return (
      <li key={person.id}>
        <button type="button" aria-current={person.id === chosen} onClick={() => onChoose(person)}>
          <span class="ellipsis">{person.name}</span>
          {person.is_user && <span class="tag accent">you</span>}
          <span class="dim small nowrap">{describe(person)}</span>
        </button>
      </li>
    );
  }

  return (
    <div class="stack">
      <input
        type="search"
        aria-label="Search for a name"
        placeholder="Search for a name"
        maxLength={200}
        value={words}
        onInput={({ currentTarget }) => setWords(currentTarget.value)}
      />
      <Loaded load={found}>
        {(people) => (
          <>
            <ul class="person-list">{people.filter(({ id }) => id !== without).map(row)}</ul>
            {!people.length && <p class="dim">{words ? "Nobody has that name." : "Nobody is here yet."}</p>}
            {people.length >= LISTED && <p class="dim small">Type a name to find the others.</p>}
          </>
        )}
      </Loaded>
    </div>
  );
}
