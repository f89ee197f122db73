import { signal } from "@preact/signals";
import { api, type Load, type Schema, useLoad } from "@/api";
import { followJob } from "@/pages/jobs";
import { counted } from "@/ui";

export type Person = Schema<"Person">;
export type Pool = NonNullable<Schema<"PersonDetails">["pool"]>;

export const POOLS = [
  ["lichess.org", "Lichess"],
  ["chess.com", "Chess.com"],
  ["fide", "FIDE"],
] as const;

/** The user, until they give a name. */
export const ANONYMOUS = "You";

/** Goes up when somebody is changed, so that whatever shows people loads them again. */
export const peopleChanges = signal(0);

export async function changePeople<T>(request: Promise<T>): Promise<T> {
  const reply = await request;
  peopleChanges.value++;
  return reply;
}

/** `data` is the user, or null before they have been asked who they are. */
export function useMe(): Load<Person | null> {
  return useLoad(async () => (await api.get("/api/me")).person, [peopleChanges.value]);
}

export function poolOf(person?: Person | null): Pool {
  return POOLS.find(([pool]) => pool === person?.pool)?.[0] ?? "lichess.org";
}

export function poolName(person?: Person | null): string {
  return POOLS.find(([pool]) => pool === poolOf(person))?.[1] ?? "";
}

export function describe(person: Person): string {
  return [person.rating, counted(person.games, "game")].filter(Boolean).join(" · ");
}

/** Learn from their games how they play. Gives the key of the opponent who plays like them. */
export async function makeProfile(person: number): Promise<string | null> {
  await changePeople(followJob(await api.post("/api/profiles", { person })));
  return (await api.get("/api/people/{id}/profile", { id: person })).opponent;
}
