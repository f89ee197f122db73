// PGN's numeric annotation glyphs.

export interface Glyph {
  nag: number;
  sign: string;
  name: string;
  /** The class that colours it. */
  tone?: string;
}

/** A move has at most one of these. */
export const MOVE_GLYPHS: Glyph[] = [
  { nag: 3, sign: "!!", name: "Brilliant move", tone: "brilliant" },
  { nag: 1, sign: "!", name: "Good move", tone: "good" },
  { nag: 5, sign: "!?", name: "Interesting move", tone: "great" },
  { nag: 6, sign: "?!", name: "Dubious move", tone: "inaccuracy" },
  { nag: 2, sign: "?", name: "Mistake", tone: "mistake" },
  { nag: 4, sign: "??", name: "Blunder", tone: "blunder" },
];

/** And at most one of these. */
export const POSITION_GLYPHS: Glyph[] = [
  { nag: 18, sign: "+−", name: "White is winning" },
  { nag: 16, sign: "±", name: "White is better" },
  { nag: 14, sign: "+=", name: "White is slightly better" },
  { nag: 10, sign: "=", name: "Equal" },
  { nag: 13, sign: "∞", name: "Unclear" },
  { nag: 15, sign: "=+", name: "Black is slightly better" },
  { nag: 17, sign: "∓", name: "Black is better" },
  { nag: 19, sign: "−+", name: "Black is winning" },
];

export const REMARK_GLYPHS: Glyph[] = [
  { nag: 7, sign: "□", name: "Only move" },
  { nag: 22, sign: "⊙", name: "Zugzwang" },
  { nag: 36, sign: "↑", name: "Initiative" },
  { nag: 40, sign: "→", name: "Attack" },
  { nag: 132, sign: "⇆", name: "Counterplay" },
  { nag: 44, sign: "=∞", name: "Compensation" },
  { nag: 138, sign: "⊕", name: "Time trouble" },
  { nag: 146, sign: "N", name: "Novelty" },
];

const SHOWN_ONLY: Glyph[] = [
  { nag: 32, sign: "⟳", name: "Lead in development" },
  { nag: 140, sign: "∆", name: "With the idea" },
  { nag: 142, sign: "⌓", name: "Better is" },
];

/** Glyphs that print as another: Black's of a pair, and shades of one verdict. */
const ALIKE: Record<number, number> = {
  8: 7,
  11: 10,
  12: 10,
  20: 18,
  21: 19,
  23: 22,
  33: 32,
  37: 36,
  41: 40,
  45: 44,
  133: 132,
  139: 138,
};
const KNOWN = new Map(
  [...MOVE_GLYPHS, ...POSITION_GLYPHS, ...REMARK_GLYPHS, ...SHOWN_ONLY].map((each) => [each.nag, each]),
);

export function glyphOf(nag: number): Glyph {
  return KNOWN.get(ALIKE[nag] ?? nag) ?? { nag, sign: `$${nag}`, name: `Glyph ${nag}` };
}

export function hasGlyph(nags: readonly number[], nag: number): boolean {
  return nags.some((each) => glyphOf(each).nag === nag);
}

/** Take `nag` away, or put it in the place of its rivals. */
export function toggled(nags: readonly number[], nag: number): number[] {
  const rivals = [MOVE_GLYPHS, POSITION_GLYPHS].find((group) => group.includes(glyphOf(nag))) ?? [glyphOf(nag)];
  const others = nags.filter((each) => !rivals.includes(glyphOf(each)));
  return hasGlyph(nags, nag) ? others : [...others, nag].sort((one, other) => one - other);
}
