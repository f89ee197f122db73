export interface Score {
  cp: number | null;
  mate: number | null;
}

/** "+0.3", "−1.2" or "#4". */
export function scoreText({ cp, mate }: Score): string {
  if (mate !== null) return mate ? `#${mate}`.replace("-", "−") : "#";
  const pawns = Math.round((cp ?? 0) / 10) / 10;
  return `${pawns > 0 ? "+" : pawns < 0 ? "−" : ""}${Math.abs(pawns).toFixed(1)}`;
}

export function resultText(result: string): string {
  return result.replaceAll("1/2", "½").replace("-", "–");
}
