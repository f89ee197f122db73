import { Link, useParams } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { Diagram } from "@/board";
import { useMe } from "@/pages/people";
import { Button, Card, Field, Form, Loaded, navigate, Page, toast } from "@/ui";
import { PlayOut } from "./PlayOut";
import { StateTag } from "./parts";

const LEVELS = [
  [0, "First steps"],
  [1000, "Improver"],
  [1400, "Club player"],
  [1800, "Strong player"],
] as const;
const GOALS = { mate: "Mate", win: "Win", draw: "Draw" };

type Lesson = Schema<"LessonRow">;

/** One that is due, or else the first new one that is not far below the learner. */
function suggested(lessons: Lesson[], rating: number): Lesson | undefined {
  const fresh = lessons.filter(({ state }) => state === "new");
  return lessons.find(({ state }) => state === "due") ?? fresh.find((each) => each.rating >= rating - 500) ?? fresh[0];
}

export function Endings() {
  const course = useLoad(() => api.get("/api/practice/endings"));
  const me = useMe();
  const next = course.data && !me.loading && suggested(course.data.lessons, me.data?.rating ?? 0);
  return (
    <Page
      title="Endings"
      subtitle="Play each one out against the most stubborn defence."
      actions={
        next && (
          <Button kind="primary" href={`/practice/endings/${next.key}`}>
            Next: {next.title}
          </Button>
        )
      }
    >
      <Loaded load={course}>
        {({ lessons, spoilt, tables }) => (
          <>
            {spoilt.length > 0 && <Spoilt spoilt={spoilt} />}
            {LEVELS.map(([from, name], index) => (
              <Card key={name} title={name}>
                <div class="practice-tiles">
                  {lessons
                    .filter(({ rating }) => rating >= from && rating < (LEVELS[index + 1]?.[0] ?? Infinity))
                    .map(({ key, title, rating, goal, fen, state }) => (
                      <Link key={key} href={`/practice/endings/${key}`} class="practice-tile">
                        <Diagram fen={fen} />
                        <span class="stack tight">
                          <strong>{title}</strong>
                          <span class="dim small">
                            {GOALS[goal]} · {rating} <StateTag state={state} />
                          </span>
                        </span>
                      </Link>
                    ))}
                </div>
              </Card>
            ))}
            <Tables folders={tables} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Spoilt({ spoilt }: { spoilt: Schema<"SpoiltRow">[] }) {
  return (
    <Card title="Win it this time">
      <p class="dim">Won positions from your games that got away.</p>
      <div class="practice-tiles">
        {spoilt.map(({ card, opponent, played, fen, colour, state }) => (
          <Link key={card} href={`/practice/spoilt/${card}`} class="practice-tile">
            <Diagram fen={fen} orientation={colour} />
            <span class="stack tight">
              <strong>Against {opponent}</strong>
              <span class="dim small">
                Before {played} <StateTag state={state} />
              </span>
            </span>
          </Link>
        ))}
      </div>
    </Card>
  );
}

function Tables({ folders }: { folders: string }) {
  async function save({ folders = "" }: Record<string, string>) {
    await api.put("/api/practice/tables", { folders });
    toast(folders.trim() ? "The tables will judge from now on." : "The engine will judge from now on.");
  }
  return (
    <Card title="Who judges">
      <p class="dim">
        The engine judges your moves, and may notice a subtle slip only a few moves later. Syzygy tablebases, if you
        have any, are exact.
      </p>
      <Form class="row practice-inline" onSubmit={save}>
        <Field label="Folder of Syzygy tables" class="grow">
          <input name="folders" defaultValue={folders} maxLength={500} spellcheck={false} />
        </Field>
        <Button type="submit">Save</Button>
      </Form>
    </Card>
  );
}

export function Ending() {
  const { key = "" } = useParams<{ key: string }>();
  const playout = useLoad(() => api.post("/api/practice/endings/{key}", undefined, { key }), [key]);
  return (
    <Loaded load={playout}>
      {(found) => (
        <PlayOut
          page={found.title}
          playout={found}
          next={found.next_lesson ? "Next ending" : "All endings"}
          onNext={() => navigate(found.next_lesson ? `/practice/endings/${found.next_lesson}` : "/practice/endings")}
          onAgain={playout.reload}
        />
      )}
    </Loaded>
  );
}

export function SpoiltGame() {
  const card = Number(useParams<{ card: string }>().card);
  const playout = useLoad(() => api.get("/api/practice/playouts/{card}", { card }), [card]);
  const leave = () => navigate("/practice/endings");
  async function drop() {
    await api.delete("/api/practice/cards/{card}", { card });
    leave();
  }
  return (
    <Loaded load={playout}>
      {(found) => (
        <PlayOut page={found.title} playout={found} next="All endings" onNext={leave} onAgain={playout.reload}>
          <Button kind="quiet" onClick={drop}>
            Drop this position
          </Button>
        </PlayOut>
      )}
    </Loaded>
  );
}
