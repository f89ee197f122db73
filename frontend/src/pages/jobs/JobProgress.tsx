import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { Button, capitalised, Progress } from "@/ui";
import { type Job, stopJob } from "./watching";
import "./jobs.css";

/** The ids of the jobs that the page shows itself, and that the bar therefore leaves out. */
export const shownOnPage = signal<string[]>([]);

export function JobRow({ job }: { job: Job }) {
  const status = job.state === "waiting" ? "Waiting its turn" : capitalised(job.status);
  return (
    <div class="job">
      <div class="stack tight grow">
        <p class="ellipsis">
          <strong>{job.title}</strong> <span class="dim small">{status}</span>
        </p>
        <Progress value={job.done} label={job.title} />
      </div>
      <Button size="small" onClick={() => stopJob(job)}>
        Stop
      </Button>
    </div>
  );
}

export function JobProgress({ job }: { job: Job }) {
  useLayoutEffect(() => {
    shownOnPage.value = [...shownOnPage.peek(), job.id];
    return () => {
      shownOnPage.value = shownOnPage.peek().filter((id) => id !== job.id);
    };
  }, [job.id]);
  return <JobRow job={job} />;
}
