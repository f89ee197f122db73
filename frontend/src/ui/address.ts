import { useLayoutEffect, useMemo } from "preact/hooks";
import { navigate, useSearch } from "wouter-preact/use-browser-location";
import { addressOf } from "@/api";

export type Query = Record<string, string | undefined>;
type Changes = Record<string, string | number | null | undefined>;

function queryOf(search: string): Query {
  return Object.fromEntries(new URLSearchParams(search));
}

/** Change some of the address's query; null, undefined and "" remove a name. `replace` adds no step for Back. */
export function setQuery(changes: Changes, { replace = false } = {}): void {
  const address = addressOf(location.pathname, { ...queryOf(location.search), ...changes });
  if (address !== location.pathname + location.search) navigate(address, { replace, state: history.state });
}

export function useQuery(): [Query, typeof setQuery] {
  const search = useSearch();
  return [useMemo(() => queryOf(search), [search]), setQuery];
}

export function useTitle(title: string): void {
  useLayoutEffect(() => {
    document.title = `${title} · Kibitz`;
  }, [title]);
}
