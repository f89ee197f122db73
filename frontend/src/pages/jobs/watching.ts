// The server's jobs, watched for as long as the app is open, whichever page started them.
import { signal } from "@preact/signals";
import { api, online, type Schema } from "@/api";

export type Job = Schema<"Job">;

const BUSY_MS = 300;
const IDLE_MS = 4000;

export const unfinished = signal<Job[]>([]);
/** Those that ended while no page was waiting for them, until the user has seen how. */
export const unseen = signal<Job[]>([]);

interface Follower {
  id: string;
  /** The page that waits for the job, and shows how it ends. */
  page: string;
  onProgress?: (job: Job) => void;
  onEnd: (job: Job) => void;
}

const followers = new Set<Follower>();
let timer: number | undefined;
let round = 0;

function isOver(job: Job): boolean {
  return job.state !== "waiting" && job.state !== "running";
}

function finish(job: Job): void {
  const waiting = [...followers].filter(({ id }) => id === job.id);
  for (const follower of waiting) {
    followers.delete(follower);
    follower.onEnd(job);
  }
  const isShown = waiting.some(({ page }) => page === location.pathname);
  const hasNews = job.error || job.outcome?.text || job.outcome?.link || job.warnings.length;
  if (!isShown && job.state !== "stopped" && hasNews) unseen.value = [...unseen.peek(), job];
}

function take(jobs: Job[]): void {
  const before = unfinished.peek();
  const now = jobs.filter((job) => !isOver(job));
  if (before.length || now.length) unfinished.value = now;
  for (const earlier of before) {
    const job = jobs.find(({ id }) => id === earlier.id);
    if (!job) finish({ ...earlier, state: "failed", error: "Kibitz was restarted before this was done." });
    else if (isOver(job)) finish(job);
    else for (const follower of followers) if (follower.id === job.id) follower.onProgress?.(job);
  }
}

/** Ask now, and go on asking. */
export async function watchJobs(): Promise<void> {
  clearTimeout(timer);
  const mine = ++round;
  const status = online.peek() ? await api.get("/api/status").catch(() => undefined) : undefined;
  if (mine !== round) return; // an older answer does not know of a job that has just begun
  if (status) take(status.jobs);
  timer = setTimeout(watchJobs, unfinished.peek().length ? BUSY_MS : IDLE_MS);
}

/** The job once it is done. Throws if it fails or is stopped. */
export function followJob(job: Job, onProgress?: (job: Job) => void): Promise<Job> {
  return new Promise((resolve, reject) => {
    function onEnd(ended: Job) {
      if (ended.state === "done") resolve(ended);
      else reject(new Error(ended.error ?? "Stopped. What was done is kept."));
    }
    followers.add({ id: job.id, page: location.pathname, onProgress, onEnd });
    if (!unfinished.peek().some(({ id }) => id === job.id)) unfinished.value = [...unfinished.peek(), job];
    void watchJobs();
  });
}

export async function stopJob(job: Job): Promise<void> {
  await api.delete("/api/jobs/{name}", { name: job.id });
  await watchJobs();
}

/** The unfinished job with this key, also after a reload. */
export function useJob(key: string): Job | undefined {
  return unfinished.value.find((job) => job.key === key);
}
