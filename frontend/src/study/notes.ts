// A comment holds the user's words and PGN's commands: [%clk 0:05:00], [%cal Ge2e4] for arrows, [%csl Rd5] for circles.
import { arrow, type Brush, circle, type Shape } from "@/chess";

const COMMAND = /\[%\w+\s[^\]]*\]/g;
const DRAWING = /\[%(?:cal|csl)\s([^\]]*)\]/g;
const BRUSHES: Record<string, Brush> = { G: "green", R: "red", Y: "yellow", B: "blue" };

function tidy(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

export function wordsIn(comments: readonly string[]): string {
  return tidy(comments.join(" ").replace(COMMAND, " "));
}

/** PGN has no way to put a brace in a comment. */
export function withWords(comments: readonly string[], words: string): string[] {
  const commands = comments.join(" ").match(COMMAND) ?? [];
  return [tidy(words).replaceAll("{", "(").replaceAll("}", ")"), commands.join(" ")].filter(Boolean);
}

export function shapesIn(comments: readonly string[]): Shape[] {
  const listed = [...comments.join(" ").matchAll(DRAWING)].map((found) => found[1]).join(",");
  return [...listed.matchAll(/([GRYB])((?:[a-h][1-8]){1,2})/g)].map(([, colour = "", squares = ""]) =>
    squares.length === 2 ? circle(squares, BRUSHES[colour]) : arrow(squares, BRUSHES[colour]),
  );
}

export function withShapes(comments: readonly string[], shapes: Shape[]): string[] {
  function command(name: string, some: Shape[]) {
    const codes = some.map(({ brush = "green", orig, dest = "" }) => brush.charAt(0).toUpperCase() + orig + dest);
    return codes.length ? `[%${name} ${codes.join(",")}]` : "";
  }
  const circles = shapes.filter(({ dest }) => !dest);
  const arrows = shapes.filter(({ dest }) => dest);
  const others = comments.map((comment) => tidy(comment.replace(DRAWING, " ")));
  return [...others, command("csl", circles) + command("cal", arrows)].filter(Boolean);
}
