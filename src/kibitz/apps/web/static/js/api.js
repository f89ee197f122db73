// Talking to the server.
import { button, h, put } from "./dom.js";

/** What the server would not do, in its words. */
export class Refusal extends Error {}

export async function request(method, path, body) {
  const isFile = body instanceof Blob;
  const options = { method, body: isFile ? body : JSON.stringify(body), headers: isFile ? {} : { "Content-Type": "application/json" } };
  const response = await fetch(`/api/${path}`, options).catch(() => {
    throw new Refusal("Kibitz does not answer. Is it still running?");
  });
  const answer = await response.json().catch(() => ({ detail: `the server failed (${response.status})` }));
  if (!response.ok) throw new Refusal(answer.detail.map?.((fault) => `${fault.loc.at(-1)}: ${fault.msg}`).join("; ") ?? answer.detail);
  return answer;
}

export const query = (path, parameters) => `${path}?${new URLSearchParams(parameters)}`;
export const get = (path, parameters = {}) => request("GET", query(path, parameters));
export const post = (path, body = {}) => request("POST", path, body);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/** Show a job's progress in `place` until it is finished. */
export async function follow(job, place, title) {
  const [bar, status] = [h("progress"), h("span.dim.grow")];
  put(place, h(".row", h("span", title), status, button("Stop", () => request("DELETE", `jobs/${job.id}`))), bar);
  try {
    while (!job.finished) {
      await pause(200);
      job = await get(`jobs/${job.id}`);
      if (job.done !== null) bar.value = job.done;
      put(status, job.status);
    }
  } finally {
    put(place);
  }
  if (job.error) throw new Refusal(job.error);
  return job;
}
