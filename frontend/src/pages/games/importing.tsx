// Imports, and what came of each. They go on when the page is left.
import { signal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema } from "@/api";
import { followJob, type Job, JobProgress } from "@/pages/jobs";
import { Button, Card, capitalised, Notice, Spinner } from "@/ui";

interface Report {
  key: object;
  name: string;
  /** Missing while a file is on its way to the server. */
  job?: Job;
  error?: string;
}

const reports = signal<Report[]>([]);

function isOver({ job, error }: Report): boolean {
  return error !== undefined || job?.state === "done";
}

/** Resolves once the job has begun or has been refused. */
async function begin(name: string, start: () => Promise<Job>): Promise<void> {
  const key = {};
  function update(news: Partial<Report>) {
    reports.value = reports.peek().map((each) => (each.key === key ? { ...each, ...news } : each));
  }
  const fail = ({ message }: Error) => update({ error: message });
  reports.value = [...reports.peek(), { key, name }];
  await start().then((job) => {
    update({ job });
    followJob(job, (job) => update({ job })).then(
      (job) => update({ job }),
      // A job that failed may have said why in its warnings.
      async (error) => {
        update({ job: await api.get("/api/jobs/{name}", { name: job.id }).catch(() => job) });
        fail(error);
      },
    );
  }, fail);
}

/** Each file is a job of its own, so a bad one harms no other. */
export async function importFiles(files: File[], encoding = ""): Promise<void> {
  for (const file of files)
    await begin(file.name, () => api.upload("/api/import", file, { name: file.name, encoding }));
}

export function importText(text: string): Promise<void> {
  return importFiles([new File([text], "what was pasted")]);
}

export function importAccount(wish: Schema<"SiteImport">): Promise<void> {
  return begin(wish.user, () => api.post("/api/fetch", wish));
}

function Ended({ report }: { report: Report }) {
  const { name, job, error } = report;
  const warnings = job?.warnings ?? [];
  const added = (job?.outcome?.data as { added: number } | undefined)?.added ?? 0;
  function dismiss() {
    reports.value = reports.value.filter((each) => each !== report);
  }
  return (
    <Notice tone={error ? "bad" : warnings.length ? "warn" : "good"} class="games-report">
      <div class="grow">
        <p>
          <strong>{name}:</strong> {capitalised(error?.replace(`${name}: `, "") ?? job?.outcome?.text ?? "")}
        </p>
        {added > 0 && (
          <p class="small">
            Next, <Link href="/report">find what to work on</Link> or <Link href="/openings">see your openings</Link>.
          </p>
        )}
        {warnings.length > 0 && (
          <ul class="small">
            {warnings.map((warning, index) => (
              <li key={index}>{capitalised(warning.replace(`${name}: `, ""))}</li>
            ))}
          </ul>
        )}
      </div>
      <Button kind="quiet" size="small" icon={X} label="Dismiss" onClick={dismiss} />
    </Notice>
  );
}

export function ImportReports() {
  useEffect(
    () => () => {
      reports.value = []; // the bar of tasks takes over those that are still running
    },
    [],
  );
  if (!reports.value.length) return null;
  return (
    <div class="stack tight">
      {reports.value.map((report) =>
        isOver(report) ? (
          <Ended key={report.key} report={report} />
        ) : (
          <Card key={report.key}>
            {report.job ? <JobProgress job={report.job} /> : <Spinner>Sending {report.name}…</Spinner>}
          </Card>
        ),
      )}
    </div>
  );
}
