import { ListFilter, User, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Diagram } from "@/board";
import { isLegalFen } from "@/chess";
import { PersonList } from "@/pages/people/PersonList";
import { Button, Card, Dialog, Field, navigate, type Options, type Query, Select, useQuery } from "@/ui";

const SETTLE_MS = 200;
const COLOURS: Options<string> = [
  ["", "Either"],
  ["white", "White"],
  ["black", "Black"],
];
const RESULTS: Options<string> = [
  ["", "Any"],
  ["win", "Won"],
  ["draw", "Drawn"],
  ["loss", "Lost"],
  ["1-0", "1–0"],
  ["0-1", "0–1"],
  ["*", "Unfinished"],
];
const SPEEDS: Options<string> = [
  ["", "Any"],
  ["ultrabullet", "UltraBullet"],
  ["bullet", "Bullet"],
  ["blitz", "Blitz"],
  ["rapid", "Rapid"],
  ["classical", "Classical"],
  ["correspondence", "Correspondence"],
];
const KINDS: Options<string> = [
  ["", "Everything"],
  ["game", "Games"],
  ["analysis", "Analyses"],
];
const REVIEWED: Options<string> = [
  ["", "Either"],
  ["true", "Reviewed"],
  ["false", "Not yet"],
];

/** The part of the address that the server searches by. */
export function searchIn({ words, name, colour, result, speed, since, until, fen, reviewed, kind }: Query) {
  return {
    ...{ words, name, colour, result, speed, since, until, fen },
    reviewed: reviewed ? reviewed === "true" : undefined,
    kind: (["game", "analysis"] as const).find((each) => each === kind),
  };
}

/** A box whose text goes into the address once typing pauses. One search is one step for Back. */
function Words() {
  const [{ words = "" }, setQuery] = useQuery();
  const [typed, setTyped] = useState(words);
  const sent = useRef<string | undefined>(undefined);
  useEffect(() => {
    if (words === sent.current) return;
    sent.current = undefined;
    setTyped(words);
  }, [words]);
  useEffect(() => {
    if (typed === words) return;
    const timer = setTimeout(() => {
      const replace = !!sent.current;
      sent.current = typed;
      setQuery({ words: typed, page: null }, { replace });
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <input
      class="grow"
      type="search"
      aria-label="Search"
      placeholder="Player, opening, event…"
      maxLength={500}
      value={typed}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
    />
  );
}

export function Filters() {
  const [query, setQuery] = useQuery();
  const { words: _, ...others } = searchIn(query);
  const inUse = Object.values(others).filter((value) => value !== undefined).length;
  const [isOpen, setOpen] = useState(inUse > 0);
  const [isChoosing, setChoosing] = useState(false);
  const set = (name: string) => (value: string) => setQuery({ [name]: value, page: null });

  const choice = (name: string, label: string, options: Options<string>) => (
    <Field label={label}>
      <Select value={query[name] ?? ""} options={options} onChange={set(name)} />
    </Field>
  );
  const typed = (name: string, label: string, placeholder: string, className?: string) => (
    <Field label={label} class={className}>
      <input
        key={query[name]}
        placeholder={placeholder}
        maxLength={500}
        defaultValue={query[name]}
        onChange={({ currentTarget }) => set(name)(currentTarget.value.trim())}
      />
    </Field>
  );

  function choose(name: string) {
    setChoosing(false);
    set("name")(name);
  }

  return (
    <search class="stack">
      <div class="row nowrap">
        <Words />
        <Button icon={ListFilter} pressed={isOpen} onClick={() => setOpen(!isOpen)} repeat>
          {inUse ? `Filters (${inUse})` : "Filters"}
        </Button>
      </div>
      {isOpen && (
        <Card class="games-filters">
          <div class="games-fields">
            <div class="field">
              <span class="field-label">Player</span>
              <Button icon={User} class="games-player" onClick={() => setChoosing(true)}>
                <span class="ellipsis">{query.name ?? "Anybody"}</span>
              </Button>
            </div>
            {choice("colour", "Colour", COLOURS)}
            {choice("result", "Result", RESULTS)}
            {choice("speed", "Speed", SPEEDS)}
            {typed("since", "Since", "2024-03")}
            {typed("until", "Until", "2024-12-31")}
            {choice("kind", "Kind", KINDS)}
            {choice("reviewed", "Review", REVIEWED)}
            {typed("fen", "Reached the position", "A FEN, by any order of moves", "games-fen")}
            <Button kind="quiet" icon={X} disabled={!inUse} onClick={() => navigate("/games")}>
              Clear
            </Button>
          </div>
          {query.fen && isLegalFen(query.fen) && <Diagram fen={query.fen} />}
        </Card>
      )}
      {isChoosing && (
        <Dialog title="Whose games?" onClose={() => setChoosing(false)}>
          <PersonList onChoose={({ name }) => choose(name)} />
          <Button onClick={() => choose("")}>Anybody</Button>
        </Dialog>
      )}
    </search>
  );
}
