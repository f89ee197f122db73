import { ListPlus } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { Diagram } from "@/board";
import { lineText, playLine, turnOf } from "@/chess";
import { Button, type ButtonProps, counted, Dialog, Field, Form, Segmented, toast, useStored } from "@/ui";
import "./practice.css";

interface Props extends Pick<ButtonProps, "kind" | "size"> {
  fen: string;
  chess960?: boolean;
  /** In UCI, from `fen` to the position that is added. */
  moves?: string[];
  /** In UCI, an answer to offer. Otherwise the engine gives one. */
  line?: string[];
}

const LONGEST_ANSWER = 15;

/** A button that adds a position to a named set, with a note. */
export function AddToSet({ kind = "quiet", size = "small", ...position }: Props) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button kind={kind} size={size} icon={ListPlus} onClick={() => setOpen(true)}>
        Add to a set
      </Button>
      {isOpen && <Adding {...position} onClose={() => setOpen(false)} />}
    </>
  );
}

function Adding({ fen, chess960 = false, moves = [], line = [], onClose }: Props & { onClose: () => void }) {
  const sets = useLoad(() => api.get("/api/sets"));
  const [lastName, setLastName] = useStored("last set", "");
  const position = playLine(fen, moves, chess960).at(-1)?.fen ?? fen;
  const offered = playLine(position, line.slice(0, LONGEST_ANSWER), chess960);
  const answer = offered.length % 2 ? offered : offered.slice(0, -1);
  const [length, setLength] = useState(answer.length);
  const names = useId();
  const choices: [number, string][] = [
    ...(answer.length > 1 ? [[answer.length, "This line"] as [number, string]] : []),
    [1, "This move"],
    [0, "The engine's"],
  ];

  async function add({ name = "", note = "" }: Record<string, string>) {
    const chosen = answer.slice(0, length).map(({ uci }) => uci);
    const set = await api.post("/api/sets", { name, note, fen, chess960, moves, line: chosen });
    setLastName(set.name);
    toast(`${set.name} has ${counted(set.size, "position")}.`);
    onClose();
  }

  const sans = answer.slice(0, length).map(({ san }) => san);
  return (
    <Dialog title="Add to a set" onClose={onClose}>
      <Form onSubmit={add}>
        <div class="practice-adding">
          <Diagram fen={position} orientation={turnOf(position)} />
          <div class="stack">
            <Field label="Set" hint="A new name makes a new set.">
              <input name="name" list={names} defaultValue={lastName} maxLength={200} autocomplete="off" required />
            </Field>
            <Field label="Note for the solver">
              <textarea name="note" rows={2} maxLength={2000} />
            </Field>
          </div>
        </div>
        <datalist id={names}>
          {sets.data?.map(({ id, name }) => (
            <option key={id} value={name} />
          ))}
        </datalist>
        {answer.length > 0 && <Segmented label="The answer" value={length} options={choices} onChange={setLength} />}
        <p class="dim small">
          {length ? `The answer: ${lineText(position, sans)}` : "The engine will find the answer."}
        </p>
        <div class="row end">
          <Button type="submit" kind="primary">
            Add
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}
