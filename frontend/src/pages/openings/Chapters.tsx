// Filling a repertoire from files and from games, and what it then holds.
import { Download, Sparkles, Trash2, Upload } from "lucide-preact";
import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema } from "@/api";
import type { Colour } from "@/chess";
import { followJob, JobProgress, useJob } from "@/pages/jobs";
import { Button, Card, capitalised, confirm, counted, FileButton, Notice } from "@/ui";
import { addressAt, showBoard } from "./terms";

type Change = Schema<"RepertoireChange">;
const MOST_WARNINGS = 20;

interface Props {
  colour: Colour;
  onChange: () => void;
}

export function Filling({ colour, isEmpty, onChange }: Props & { isEmpty: boolean }) {
  const [changes, setChanges] = useState<Change[]>([]);
  const [refusals, setRefusals] = useState<string[]>([]);
  const building = useJob(`build ${colour}`);
  const added = changes.reduce((sum, change) => sum + change.added, 0);
  const warnings = changes.flatMap((change) => change.warnings);

  /** One file at a time, so that a bad one harms no other. */
  async function upload(files: File[]) {
    setChanges([]);
    setRefusals([]);
    for (const file of files) {
      try {
        const change = await api.upload("/api/repertoire/{colour}/import", file, { colour, name: file.name });
        setChanges((earlier) => [...earlier, change]);
        onChange();
      } catch (error) {
        const { message } = error as Error;
        setRefusals((earlier) => [...earlier, message.includes(file.name) ? message : `${file.name}: ${message}`]);
      }
    }
  }

  async function build() {
    const job = await followJob(await api.post("/api/repertoire/{colour}/build", undefined, { colour }));
    setRefusals([]);
    setChanges([job.outcome?.data as Change]);
    onChange();
  }

  return (
    <Card
      title={isEmpty ? `Start your ${capitalised(colour)} repertoire` : "Add more"}
      class={changes.length || refusals.length ? "openings-first" : undefined}
    >
      {isEmpty && (
        <p class="dim">
          Begin with what you already play, import a Lichess study or a ChessBase file, or play your moves on the board.
        </p>
      )}
      <div class="row even">
        <Button kind={isEmpty ? "primary" : "plain"} icon={Sparkles} onClick={build} disabled={!!building}>
          From my games
        </Button>
        <FileButton icon={Upload} multiple onFiles={upload}>
          Import PGN
        </FileButton>
      </div>
      {building && <JobProgress job={building} />}
      {changes.length > 0 && (
        <Notice tone="good">{added ? `Added ${counted(added, "move")}.` : "No move was new."}</Notice>
      )}
      {refusals.map((refusal) => (
        <Notice key={refusal} tone="bad">
          {refusal}
        </Notice>
      ))}
      {warnings.length > 0 && (
        <Notice tone="warn" class="stack tight small">
          {warnings.slice(0, MOST_WARNINGS).map((warning) => (
            <p key={warning}>{warning}</p>
          ))}
          {warnings.length > MOST_WARNINGS && <p>And {warnings.length - MOST_WARNINGS} more.</p>}
        </Notice>
      )}
    </Card>
  );
}

export function Chapters({ colour, summary, onChange }: Props & { summary: Schema<"RepertoireSummary"> }) {
  async function remove(index: number, { title, moves }: Schema<"ChapterEntry">) {
    const text = `Its ${counted(moves, "move")} and its notes go with it.`;
    if (!(await confirm({ title: `Remove “${title}”?`, text, yes: "Remove", danger: true }))) return;
    await api.delete("/api/repertoire/{colour}/chapters", { colour, index, title });
    onChange();
  }

  const exporting = (
    <Button size="small" icon={Download} href={api.address("/api/repertoire/{colour}/export", { colour })}>
      Export PGN
    </Button>
  );
  return (
    <Card
      title={`${counted(summary.moves, "move")} in ${counted(summary.chapters.length, "chapter")}`}
      actions={exporting}
      flush
    >
      <ul class="openings-list">
        {summary.chapters.map((chapter, index) => (
          <li key={index} class="row nowrap tight">
            <Link class="grow" href={addressAt("/repertoire", colour, chapter.place)} onClick={showBoard}>
              <span>{chapter.title}</span>
              <small class="dim">{counted(chapter.moves, "move")}</small>
            </Link>
            <Button
              kind="quiet"
              icon={Trash2}
              label={`Remove ${chapter.title}`}
              onClick={() => remove(index, chapter)}
            />
          </li>
        ))}
      </ul>
    </Card>
  );
}
