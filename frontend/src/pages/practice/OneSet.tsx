import { Check, CircleCheck, Download, Pencil, Play, Printer, Send, Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import { useParams } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { Diagram } from "@/board";
import { useMe } from "@/pages/people";
import { ANONYMOUS } from "@/pages/people/people";
import { addressOf, attempt, Button, Card, confirm, counted, Empty, Loaded, navigate, Page, Progress } from "@/ui";
import { Asking, OpenResults } from "./Sets";
import { Solver } from "./Solver";

type SetView = Schema<"SetView">;

function useSetId(): number {
  return Number(useParams<{ id: string }>().id);
}

export function OneSet() {
  const id = useSetId();
  const set = useLoad(() => api.get("/api/sets/{id}", { id }), [id]);
  return <Loaded load={set}>{(found) => <Contents set={found} onChange={set.reload} />}</Loaded>;
}

function Contents({ set, onChange }: { set: SetView; onChange: () => void }) {
  const { id, name, items, results } = set;
  const [isRenaming, setRenaming] = useState(false);
  const [showsAnswers, setShowsAnswers] = useState(false);

  async function rename(text: string) {
    await api.put("/api/sets/{id}", { name: text }, { id });
    onChange();
  }

  async function remove() {
    const text = "Its positions and everybody's results in it will be gone.";
    if (!(await confirm({ title: `Delete ${name}?`, text, yes: "Delete", danger: true }))) return;
    await api.delete("/api/sets/{id}", { id });
    navigate("/practice/sets");
  }

  const actions = (
    <>
      <Button kind="primary" icon={Play} href={`/practice/sets/${id}/solve`} disabled={!items.length}>
        Solve
      </Button>
      <Button icon={Download} href={api.address("/api/sets/{id}/pgn", { id })} disabled={!items.length}>
        Export PGN
      </Button>
      <Button icon={Printer} href={api.address("/api/sets/{id}/sheet", { id })} disabled={!items.length}>
        Sheet to print
      </Button>
      <Button kind="quiet" icon={Pencil} label="Rename the set" onClick={() => setRenaming(true)} />
      <Button kind="quiet" icon={Trash2} label="Delete the set" onClick={remove} />
    </>
  );
  const resultActions = (
    <>
      {results.some(({ is_user }) => is_user) && <SendResults id={id} />}
      <OpenResults onOpened={onChange} />
    </>
  );
  return (
    <Page title={name} subtitle={counted(items.length, "position")} actions={actions}>
      <Card title="Results" actions={resultActions}>
        {results.length ? (
          <Results set={set} />
        ) : (
          <p class="dim">
            Nobody has tried it yet. Send a pupil the PGN, and open the file of results that comes back.
          </p>
        )}
      </Card>
      <Card
        title="Positions"
        actions={
          <Button size="small" pressed={showsAnswers} onClick={() => setShowsAnswers(!showsAnswers)}>
            Show the answers
          </Button>
        }
      >
        <div class="practice-items">
          {items.map((item, index) => (
            <Item key={item.id} item={item} number={index + 1} showsAnswer={showsAnswers} onChange={onChange} />
          ))}
        </div>
      </Card>
      {isRenaming && (
        <Asking
          title="Rename the set"
          label="Name"
          value={name}
          yes="Rename"
          onAnswer={rename}
          onClose={() => setRenaming(false)}
        />
      )}
    </Page>
  );
}

interface ItemProps {
  item: Schema<"ItemRow">;
  number: number;
  showsAnswer: boolean;
  onChange: () => void;
}

function Item({ item: { id, fen, colour, answer, note }, number, showsAnswer, onChange }: ItemProps) {
  async function remove() {
    if (!(await confirm({ title: `Remove position ${number}?`, yes: "Remove", danger: true }))) return;
    await api.delete("/api/sets/items/{item}", { item: id });
    onChange();
  }
  return (
    <div class="stack tight">
      <Diagram fen={fen} orientation={colour} />
      <div class="row nowrap between">
        <a href={addressOf("/analyse", { fen, side: colour })}>
          {number}. {colour === "white" ? "White" : "Black"} to move
        </a>
        <Button kind="quiet" size="small" icon={X} label={`Remove position ${number}`} onClick={remove} />
      </div>
      {showsAnswer && <p class="small">{answer}</p>}
      <textarea
        aria-label={`Note on position ${number}`}
        placeholder="A note for the solver"
        rows={2}
        maxLength={2000}
        defaultValue={note}
        onBlur={({ currentTarget: { value } }) =>
          attempt(() => api.put("/api/sets/items/{item}", { note: value }, { item: id }))
        }
      />
    </div>
  );
}

function Mark({ mark }: { mark: Schema<"Mark"> | null }) {
  if (!mark) return <span class="dim">–</span>;
  if (!mark.solved) return <span class="bad">{mark.move ?? <X role="img" aria-label="Not solved" />}</span>;
  return (
    <span class={mark.hints ? "warn" : "good"}>
      <Check role="img" aria-label={mark.hints ? "Solved with a hint" : "Solved"} />
    </span>
  );
}

function Results({ set: { items, results } }: { set: SetView }) {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: so that the keyboard can scroll it */}
      <div class="scroll-x" tabIndex={0}>
        <table class="practice-results">
          <thead>
            <tr>
              <th>Name</th>
              <th>Solved</th>
              {items.map(({ id }, index) => (
                <th key={id}>{index + 1}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {results.map(({ person, name, solved, marks }) => (
              <tr key={person}>
                <td>{name}</td>
                <td>
                  {solved} of {items.length}
                </td>
                {marks.map((mark, index) => (
                  <td key={index}>
                    <Mark mark={mark} />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <p class="dim small">First attempts. A move is the wrong one that was tried, and an amber tick needed a hint.</p>
    </>
  );
}

function SendResults({ id }: { id: number }) {
  const me = useMe();
  const [isAsking, setAsking] = useState(false);
  if (me.loading) return null; // or it would ask for a name that is known
  const name = me.data?.name ?? ANONYMOUS;
  const address = (pupil?: string) => api.address("/api/sets/{id}/results", { id, pupil });
  const how = name === ANONYMOUS ? { onClick: () => setAsking(true) } : { href: address() };
  return (
    <>
      <Button icon={Send} {...how}>
        Save results for your coach
      </Button>
      {isAsking && (
        <Asking
          title="Results for your coach"
          label="Your name"
          yes="Save"
          onAnswer={(pupil) => location.assign(address(pupil))}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function SolveSet() {
  const id = useSetId();
  const next = useLoad(() => api.post("/api/sets/{id}/next", undefined, { id }), [id]);
  const back = <Button href={`/practice/sets/${id}`}>See the set</Button>;
  return (
    <Loaded load={next}>
      {({ name, size, left, task }) =>
        task ? (
          <Solver page={name} task={task} onNext={next.reload}>
            <Card title={`${left} of ${size} to go`} actions={back}>
              <Progress value={1 - left / size} label="Positions done" />
            </Card>
          </Solver>
        ) : (
          <Page title={name} narrow>
            <Empty icon={CircleCheck} title="You have done this set">
              <p>Its positions come back in Today when they are due.</p>
              <div class="row centred">
                <SendResults id={id} />
                {back}
              </div>
            </Empty>
          </Page>
        )
      }
    </Loaded>
  );
}
