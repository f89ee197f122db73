import { useState } from "preact/hooks";
import { Button, Dialog, Field, Form, Notice, Segmented, Select } from "@/ui";
import type { Analysis } from "./sources";

const KINDS = [
  ["analysis", "An analysis"],
  ["game", "A game that was played"],
] as const;
const RESULTS = [
  ["*", "Unfinished"],
  ["1-0", "1–0"],
  ["1/2-1/2", "½–½"],
  ["0-1", "0–1"],
] as const;
const PLAYERS_TAGS = /^(White|Black|Result$|Termination$)/;

/** PGN writes what it does not know with question marks. */
export function knownTag(value = ""): string {
  return /^[?.\s]*$/.test(value) ? "" : value.trim();
}

interface Props {
  analysis: Analysis;
  onClose: () => void;
  /** Makes this the dialog that keeps a draft. */
  onKeep?: () => Promise<void>;
}

/** The tags: a title, or the players of a real game. Only a game counts in its players' reports. */
export function DetailsDialog({ analysis: { study, row }, onClose, onKeep }: Props) {
  const { tags } = study;
  const players = knownTag(tags.White) || knownTag(tags.Black) ? `${tags.White} – ${tags.Black}` : "";
  const [kind, setKind] = useState(row?.kind ?? (study.isAsPlayed ? "game" : "analysis"));
  const [result, setResult] = useState(RESULTS.find(([each]) => each === tags.Result)?.[0] ?? "*");
  const dropsPlayers = !row && kind === "analysis";

  async function submit(values: Record<string, string>) {
    const kept = Object.entries(tags).filter(
      ([name]) => !(dropsPlayers && PLAYERS_TAGS.test(name)) && !(name in values),
    );
    const typed = Object.entries(values).filter(([, value]) => value.trim());
    study.setTags(Object.fromEntries([...kept, ...typed]), kind === "game");
    await onKeep?.();
    onClose();
  }

  const field = (name: string, label: string, more = {}) => (
    <Field label={label}>
      <input name={name} defaultValue={knownTag(tags[name])} maxLength={200} {...more} />
    </Field>
  );
  const rating = { inputMode: "numeric", pattern: String.raw`\d{3,4}` };

  return (
    <Dialog title={onKeep ? "Keep in Games" : "Details"} onClose={onClose}>
      {!row && study.mainLine.length > 1 && (
        <Segmented label="This is" value={kind} options={KINDS} onChange={setKind} />
      )}
      <Form key={kind} onSubmit={submit}>
        {kind === "analysis" ? (
          field("Event", "Title", dropsPlayers && players ? { defaultValue: `Analysis of ${players}` } : {})
        ) : (
          <>
            {players && !row && !study.isAsPlayed && (
              <Notice tone="warn">The main line is no longer the game that was pasted.</Notice>
            )}
            <div class="analyse-details">
              {field("White", "White", { required: !row })}
              {field("WhiteElo", "White's rating", rating)}
              {field("Black", "Black", { required: !row })}
              {field("BlackElo", "Black's rating", rating)}
              {field("Event", "Event")}
              {field("Date", "Date", { placeholder: "2024.03.09" })}
            </div>
            <Field label="Result">
              <Select name="Result" value={result} options={RESULTS} onChange={setResult} />
            </Field>
          </>
        )}
        {!row && (
          <small class="dim">
            {kind === "game"
              ? "A game counts in its players' reports and openings."
              : "An analysis is nobody's game, so it counts in no report."}
          </small>
        )}
        <Button kind="primary" type="submit">
          {onKeep ? "Keep" : "Save"}
        </Button>
      </Form>
    </Dialog>
  );
}
