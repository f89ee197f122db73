export { JobProgress } from "./JobProgress";
export { followJob, type Job, useJob } from "./watching";
