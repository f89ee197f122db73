import type { Schema } from "@/api";
import type { Person } from "@/pages/people";
import type { Query } from "@/ui";
import type { Terms } from "./useLiveGame";

export const SPARRING_PARTNER = "human";
export const RATING_STEP = 50;

export type Offered = Schema<"Offered">;

/** What is remembered from one game to the next. */
export type Habits = Partial<
  Pick<Terms, "opponent" | "rating" | "colour" | "other_name" | "base" | "increment" | "human_time" | "coach">
>;

export function habitsOf(terms: Terms): Habits {
  const { opponent, rating, colour, other_name, base, increment, human_time, coach } = terms;
  return { opponent, rating, colour, other_name, base, increment, human_time, coach };
}

export function asksForGame(query: Query): boolean {
  return ["fen", "moves", "chess960", "colour", "opponent", "rating", "like", "book", "start"].some(
    (name) => query[name],
  );
}

function nearestRating(rating: number, { weakest, strongest }: Offered): number {
  return Math.min(Math.max(Math.round(rating / RATING_STEP) * RATING_STEP, weakest), strongest);
}

/** A link's terms come first, then the last game's, then an opponent of the user's own rating. */
export function firstTerms(query: Query, habits: Habits, me: Person | null, offered: Offered): Terms {
  const isForOnePerson = query.rating || query.book || query.like || query.start;
  // A game that begins without the form has no clock that the user did not see.
  const usual = query.start ? { rating: habits.rating, coach: habits.coach } : habits;
  const colour = query.colour === "white" || query.colour === "black" ? query.colour : usual.colour;
  const lastOpponent = isForOnePerson || usual.opponent === undefined ? SPARRING_PARTNER : usual.opponent;
  return {
    opponent: query.opponent ?? lastOpponent,
    rating: nearestRating(Number(query.rating) || usual.rating || me?.rating || offered.usual, offered),
    colour: colour ?? "white",
    other_name: usual.other_name ?? "",
    base: usual.base ?? 0,
    increment: usual.increment ?? 0,
    human_time: usual.human_time ?? true,
    coach: usual.coach ?? false,
    fen: query.fen ?? "",
    moves: query.moves?.split(",").filter(Boolean) ?? [],
    chess960: query.chess960 === "1",
    book: query.book === "repertoire" ? "repertoire" : null,
  };
}
