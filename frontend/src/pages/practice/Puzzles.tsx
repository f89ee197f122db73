import { Pickaxe, Puzzle, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { followJob, type Job, useJob } from "@/pages/jobs";
import {
  addressOf,
  Button,
  Card,
  counted,
  Empty,
  Field,
  FileButton,
  Loaded,
  Notice,
  Page,
  Select,
  Stat,
  toast,
  useQuery,
} from "@/ui";
import { Solver } from "./Solver";

const SOURCES = [
  ["", "Any"],
  ["shipped", "Kibitz's own"],
  ["own", "My games"],
  ["imported", "Imported"],
] as const;

type Standing = Schema<"Standing">;

function useChoice() {
  const [query, setQuery] = useQuery();
  const [source] = SOURCES.find(([name]) => name === query.source) ?? SOURCES[0];
  return { motif: query.motif ?? "", source, setQuery };
}

export function Puzzles() {
  const { motif, source } = useChoice();
  const next = useLoad(
    () => api.post("/api/practice/puzzles/next", undefined, { motif, source: source || null }),
    [motif, source],
  );
  const { data: standing, reload } = useLoad(() => api.get("/api/practice/puzzles/standing"), [source]);
  function onMore() {
    next.reload();
    reload();
  }
  return (
    <Loaded load={next}>
      {({ task, topic }) => {
        const panels = standing && (
          <>
            <Choices standing={standing} topic={topic} />
            <MorePuzzles standing={standing} onMore={onMore} />
          </>
        );
        return task ? (
          <Solver page="Puzzles" task={task} onNext={next.reload} onRecorded={reload}>
            {panels}
          </Solver>
        ) : (
          <Page title="Puzzles" narrow>
            <Empty icon={Puzzle} title="There are no more such puzzles">
              <p>Choose another motif, find puzzles in your own games, or import some.</p>
            </Empty>
            {panels}
          </Page>
        );
      }}
    </Loaded>
  );
}

function Choices({ standing: { skill, topics }, topic }: { standing: Standing; topic: string | null }) {
  const { source, setQuery } = useChoice();
  const options = topics.map(({ topic, title }) => [topic, title] as const);
  const shown = topics
    .filter(({ puzzles, is_weak }) => puzzles || is_weak)
    .sort((one, other) => one.rating - other.rating);
  return (
    <Card>
      <Stat
        label="Your puzzle rating"
        value={skill.rating}
        hint={skill.puzzles ? `±${2 * skill.deviation}, after ${counted(skill.puzzles, "puzzle")}` : "A first guess"}
      />
      <div class="row even">
        <Field label="Motif">
          <Select value={topic ?? ""} options={[["", "A mix"], ...options]} onChange={(motif) => setQuery({ motif })} />
        </Field>
        <Field label="From">
          <Select value={source} options={SOURCES} onChange={(chosen) => setQuery({ source: chosen })} />
        </Field>
      </div>
      {shown.length > 0 && (
        <details>
          <summary>Your rating by motif</summary>
          <table>
            <thead>
              <tr>
                <th>Motif</th>
                <th class="number">Puzzles</th>
                <th class="number">Rating</th>
              </tr>
            </thead>
            <tbody>
              {shown.map(({ topic, title, rating, puzzles, is_weak }) => (
                <tr key={topic}>
                  <td>
                    <Link href={addressOf("/practice/puzzles", { motif: topic })}>{title}</Link>{" "}
                    {is_weak && <span class="tag warn">Costs you games</span>}
                  </td>
                  <td class="number">{puzzles}</td>
                  <td class="number">{puzzles ? rating : "–"}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </details>
      )}
    </Card>
  );
}

function MorePuzzles({ standing: { shipped, imported }, onMore }: { standing: Standing; onMore: () => void }) {
  const { source, setQuery } = useChoice();
  const [warnings, setWarnings] = useState<string[]>([]);
  const mining = useJob("mine puzzles");

  async function follow(started: Promise<Job>, from: "own" | "imported") {
    const job = await followJob(await started);
    toast(job.outcome?.text ?? "Done.");
    setWarnings([...job.warnings]);
    if (source === from) onMore();
    else setQuery({ source: from, motif: null });
  }

  async function upload(files: File[]) {
    for (const file of files)
      await follow(api.upload("/api/practice/puzzles/import", file, { name: file.name }), "imported");
  }

  return (
    <Card title="More puzzles">
      <div class="row even">
        <Button
          icon={Pickaxe}
          disabled={!!mining}
          onClick={() => follow(api.post("/api/practice/puzzles/mine"), "own")}
        >
          Find in my games
        </Button>
        <FileButton icon={Upload} onFiles={upload} multiple>
          Import a file
        </FileButton>
      </div>
      {warnings.length > 0 && (
        <Notice tone="warn">
          {warnings.map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
        </Notice>
      )}
      <p class="dim small">
        Kibitz has {counted(shipped, "puzzle")}
        {imported > 0 && `, and you have imported ${imported.toLocaleString("en")}`}. It reads PGN, EPD and Lichess's
        CSV. For a file over 200 MB, run <code>kibitz puzzles import FILE</code>.
      </p>
    </Card>
  );
}
