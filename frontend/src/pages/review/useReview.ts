import { useEffect, useRef, useState } from "preact/hooks";
import { api, type Schema, useLoad } from "@/api";
import { followJob, useJob } from "@/pages/jobs";

/** A game's review. One that is missing is made at once, and a job that is running is picked up after a reload. */
export function useReview(number: number, hasMoves: boolean) {
  const load = useLoad(() => api.get("/api/reviews/{number}", { number }), [number]);
  const job = useJob(`review ${number}`);
  const [failure, setFailure] = useState<Error>();
  const followed = useRef("");

  function follow(started: Schema<"Job">) {
    if (followed.current === started.id) return;
    followed.current = started.id;
    followJob(started).then(load.reload, setFailure);
  }

  async function start(redo: boolean) {
    setFailure(undefined);
    try {
      follow(await api.post("/api/reviews/{number}", { redo }, { number }));
    } catch (error) {
      setFailure(error as Error);
    }
  }

  const isMissing = load.data === null && hasMoves;
  useEffect(() => {
    if (isMissing) void start(false);
  }, [isMissing]);
  useEffect(() => {
    if (job) follow(job);
  }, [job?.id]);

  return { load, job, failure, start };
}
