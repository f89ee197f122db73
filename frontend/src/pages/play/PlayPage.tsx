import { useLocation } from "wouter-preact";
import { Notice, Spinner, useQuery } from "@/ui";
import { GameView } from "./GameView";
import { NewGame } from "./NewGame";
import { asksForGame } from "./terms";
import { useLiveGame } from "./useLiveGame";
import "./play.css";

/** /play is the game on the board. /play/new, or /play with terms in its query, begins another. */
export function PlayPage() {
  const live = useLiveGame();
  const [path] = useLocation();
  const [query] = useQuery();
  if (live.error) return <Notice tone="bad">{live.error}</Notice>;
  if (live.game === undefined) return <Spinner />;
  if (!live.game || path === "/play/new" || asksForGame(query)) {
    return <NewGame key={JSON.stringify(query)} live={live} query={query} />;
  }
  return <GameView key={live.game.id} live={live} game={live.game} />;
}
