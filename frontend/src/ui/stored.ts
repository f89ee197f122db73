// Preferences, kept in the browser. The user's work belongs in the library.
import { type Signal, signal } from "@preact/signals";

const known = new Map<string, Signal<unknown>>();

/** The one signal for this key. */
export function stored<T>(key: string, initial: T): Signal<T> {
  let kept = known.get(key);
  if (!kept) {
    const text = localStorage.getItem(`kibitz.${key}`);
    kept = signal(text === null ? initial : JSON.parse(text));
    kept.subscribe((value) => {
      if (value === initial || value === undefined) localStorage.removeItem(`kibitz.${key}`);
      else localStorage.setItem(`kibitz.${key}`, JSON.stringify(value));
    });
    known.set(key, kept);
  }
  return kept as Signal<T>;
}

export function useStored<T>(key: string, initial: T): [T, (value: T) => void] {
  const kept = stored(key, initial);
  return [
    kept.value,
    (value) => {
      kept.value = value;
    },
  ];
}
