import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { lineText, playLine, START } from "@/chess";
import type { Person } from "@/pages/people";
import { poolName } from "@/pages/people/people";
import { Button, Checkbox, Field, Form, Notice, Segmented, Select } from "@/ui";
import { OpponentChooser } from "./OpponentChooser";
import { type Offered, RATING_STEP, SPARRING_PARTNER } from "./terms";
import type { Terms } from "./useLiveGame";

const COLOURS = [
  ["white", "White"],
  ["random", "Either"],
  ["black", "Black"],
] as const;
const CLOCKS = ["1+0", "3+0", "3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0", "90+30"];
const NO_CLOCK = "0+0";

interface Props {
  terms: Terms;
  /** The position that `terms.moves` start from, if it is a legal one. */
  start: string | undefined;
  offered: Offered;
  me: Person | null;
  onChange: (changes: Partial<Terms>) => void;
  onStart: () => unknown;
  /** Buttons beside Start. */
  children?: ComponentChildren;
}

export function TermsForm({ terms, start, offered, me, onChange, onStart, children }: Props) {
  const { opponents } = offered;
  const [beganSetUp] = useState(Boolean(terms.fen || terms.chess960));
  const isLikePerson = opponents.find(({ key }) => key === terms.opponent)?.group === "Like a person";
  const opening = playLine(start ?? START, terms.moves, terms.chess960).map(({ san }) => san);

  function setClock(clock: string) {
    const [minutes = 0, increment = 0] = clock.split("+").map(Number);
    onChange({ base: 60 * minutes, increment });
  }

  return (
    <Form onSubmit={onStart}>
      <OpponentChooser opponents={opponents} value={terms.opponent} onChange={(opponent) => onChange({ opponent })} />
      {terms.opponent === SPARRING_PARTNER && (
        <Field label={`Rating: ${terms.rating} (${poolName(me)})`}>
          <input
            type="range"
            min={offered.weakest}
            max={offered.strongest}
            step={RATING_STEP}
            value={terms.rating}
            onInput={({ currentTarget }) => onChange({ rating: Number(currentTarget.value) })}
          />
        </Field>
      )}
      {terms.opponent === null && (
        <Field label="Your friend's name">
          <input
            value={terms.other_name}
            placeholder="Guest"
            maxLength={60}
            onInput={({ currentTarget }) => onChange({ other_name: currentTarget.value })}
          />
        </Field>
      )}
      <div class="side-and-clock">
        <div class="field">
          <span class="field-label">Your side</span>
          <Segmented
            label="Your side"
            value={terms.colour}
            options={COLOURS}
            onChange={(colour) => onChange({ colour })}
          />
        </div>
        <Field label="Clock">
          <Select
            value={`${terms.base / 60}+${terms.increment}`}
            options={[[NO_CLOCK, "No clock"], ...CLOCKS.map((clock) => [clock, clock] as const)]}
            onChange={setClock}
          />
        </Field>
      </div>
      {isLikePerson && terms.base > 0 && (
        <Checkbox
          label="Thinks as long as a person would"
          checked={terms.human_time}
          onChange={(human_time) => onChange({ human_time })}
        />
      )}
      {terms.opponent !== null && (
        <Checkbox
          label="A coach stops me at a blunder"
          checked={terms.coach}
          onChange={(coach) => onChange({ coach })}
        />
      )}
      {opening.length > 0 && <Notice>The game goes on from {lineText(start ?? START, opening)}.</Notice>}
      {terms.book && <Notice>Your opponent goes into your repertoire, and leaves it as people do.</Notice>}
      <details open={beganSetUp}>
        <summary>Another starting position</summary>
        <div class="stack other-start">
          <Field label="Start from a FEN" hint={<Link href="/setup">Or set up the pieces on a board</Link>}>
            <input
              value={terms.fen}
              placeholder="The usual start"
              maxLength={200}
              onInput={({ currentTarget }) => onChange({ fen: currentTarget.value, moves: [] })}
            />
          </Field>
          <Checkbox label="Chess960" checked={terms.chess960} onChange={(chess960) => onChange({ chess960 })} />
        </div>
      </details>
      <div class="row even">
        <Button kind="primary" size="large" type="submit">
          Start
        </Button>
        {children}
      </div>
    </Form>
  );
}
