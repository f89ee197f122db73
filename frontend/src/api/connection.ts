// Whether the server answers. After a failure it is asked again until it does.
import { signal } from "@preact/signals";

const RETRY_MS = 1000;

export const online = signal(true);
/** Goes up each time that the server comes back, so that what failed can be tried again. */
export const reconnections = signal(0);

export async function connectionLost(): Promise<void> {
  if (!online.peek()) return;
  online.value = false;
  while (!(await answers())) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  online.value = true;
  reconnections.value++;
}

function answers(): Promise<boolean> {
  return fetch("/api/status").then(
    (response) => response.ok,
    () => false,
  );
}
