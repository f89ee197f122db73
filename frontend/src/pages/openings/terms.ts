// Words and addresses that the opening pages share.
import type { Schema } from "@/api";
import type { Colour } from "@/chess";
import { addressOf, type Options, percent } from "@/ui";

export type Place = Schema<"Place">;

export const COLOURS: Options<Colour> = [
  ["white", "As White"],
  ["black", "As Black"],
];

/** A share of games, as "1 game in 14". Above a third that would round too coarsely. */
export function oneIn(share: number): string {
  if (share > 0.35) return `${percent(share)} of games`;
  return `1 game in ${Math.round(1 / Math.max(share, 1e-9)).toLocaleString("en")}`;
}

export function placeText(place: Place): string {
  return place.line || (place.start ? "A set-up position" : "The start");
}

/** A tab's address, with a position on its board. */
export function addressAt(tab: "" | "/repertoire", colour: Colour, place: Place, more: object = {}): string {
  return addressOf(`/openings${tab}`, { colour, fen: place.start, moves: place.uci.join(","), ...more });
}

/** A game in which the opponent plays the opening as people do, starting after `moves`. */
export function sparringAddress(colour: Colour, rating: number, moves: string[] = [], fen?: string): string {
  const terms = { colour, opponent: "human", rating, book: "repertoire", start: 1 };
  return addressOf("/play", { ...terms, fen, moves: moves.join(",") });
}

/** On a phone the board is far above the lists. */
export function showBoard(): void {
  scrollTo({ top: 0 });
}
