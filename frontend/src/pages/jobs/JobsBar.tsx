import { X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Button, capitalised, counted, navigate } from "@/ui";
import { JobRow, shownOnPage } from "./JobProgress";
import { type Job, unfinished, unseen, watchJobs } from "./watching";

const MOST_SHOWN = 3;

function Ended({ job }: { job: Job }) {
  const link = job.outcome?.link;

  function dismiss() {
    unseen.value = unseen.value.filter((each) => each !== job);
  }

  function open(address: string) {
    dismiss();
    navigate(address);
  }

  return (
    <div class="job" role="status">
      <div class="grow">
        <strong>{job.title}</strong>
        <p class={job.error ? "bad small" : "dim small"}>{capitalised(job.error ?? (job.outcome?.text || "Done."))}</p>
        {job.warnings.length > 0 && (
          <details class="small">
            <summary>{counted(job.warnings.length, "warning")}</summary>
            <ul>
              {job.warnings.map((warning) => (
                <li key={warning}>{warning}</li>
              ))}
            </ul>
          </details>
        )}
      </div>
      {link && (
        <Button size="small" kind="primary" onClick={() => open(link)}>
          Open
        </Button>
      )}
      <Button size="small" kind="quiet" icon={X} label="Dismiss" onClick={dismiss} />
    </div>
  );
}

/** On every page: what is going on in the background, and what has ended since its page was left. */
export function JobsBar() {
  useEffect(() => void watchJobs(), []);
  const running = unfinished.value.filter(({ id }) => !shownOnPage.value.includes(id));
  if (!running.length && !unseen.value.length) return null;
  return (
    <aside class="jobs-bar no-print" aria-label="Tasks">
      {unseen.value.slice(-MOST_SHOWN).map((job) => (
        <Ended key={job.id} job={job} />
      ))}
      {running.slice(0, MOST_SHOWN).map((job) => (
        <JobRow key={job.id} job={job} />
      ))}
      {running.length > MOST_SHOWN && <p class="dim small">And {running.length - MOST_SHOWN} more</p>}
    </aside>
  );
}
