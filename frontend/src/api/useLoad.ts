import { useCallback, useEffect, useState } from "preact/hooks";
import { ApiError } from "./client";
import { reconnections } from "./connection";

export interface Load<T> {
  /** The last reply. It stays while the next is on its way: look at `loading` if that matters. */
  data: T | undefined;
  error: Error | undefined;
  loading: boolean;
  reload: () => void;
}

interface Outcome<T> {
  data?: T;
  error?: Error;
  of?: unknown[];
}

/**
 * Call `load` whenever `inputs` change, ignoring replies that come too late, and again once a lost server is back.
 * `delay` waits that many milliseconds for the inputs to settle.
 */
export function useLoad<T>(load: () => Promise<T> | T, inputs: unknown[] = [], delay = 0): Load<T> {
  const [round, setRound] = useState(0);
  const [{ data, error, of }, setOutcome] = useState<Outcome<T>>({});
  const reload = useCallback(() => setRound((count) => count + 1), []);
  const wanted = [...inputs, round];

  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(async () => {
      const outcome = await (async () => ({ data: await load() }))().catch((error: Error) => ({ error }));
      if (isCurrent) setOutcome({ ...outcome, of: wanted });
    }, delay);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, wanted);

  useEffect(() => {
    if (error instanceof ApiError && error.status === 0) reload();
  }, [reconnections.value]);

  const loading = !of?.every((input, index) => Object.is(input, wanted[index]));
  return { data, error: loading ? undefined : error, loading, reload };
}
