import { useState } from "preact/hooks";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { play } from "@/chess";
import { addressOf, Button, percent } from "@/ui";

type Move = Schema<"ExploredMove">;
const MOST_SCORED = 12;
const SETTLE_MS = 300;

function Results({ wins, draws, losses }: Move) {
  const finished = wins + draws + losses;
  if (!finished) return null;
  const text = `${wins} won, ${draws} drawn, ${losses} lost`;
  return (
    <div class="openings-results" title={text}>
      <span role="img" aria-label={text}>
        <i class="won" style={{ flexGrow: wins }} />
        <i class="drawn" style={{ flexGrow: draws }} />
        <i class="lost" style={{ flexGrow: losses }} />
      </span>
      {percent((wins + draws / 2) / finished)}
    </div>
  );
}

interface Props {
  found: Schema<"Explored">;
  chess960?: boolean;
  /** The Games page's filters for the same games. */
  filters: object;
  /** The table is that of the last position, while the next is on its way. */
  isStale: boolean;
  onMove: (uci: string) => void;
}

/** The moves of one position: how often, how well, how popular, and how good. */
export function MoveTable({ found, chess960 = false, filters, isStale, onMove }: Props) {
  const { fen } = found;
  const [expanded, setExpanded] = useState<string>();
  const all = [...found.moves, ...found.unplayed];
  const moves = expanded === fen ? all : all.slice(0, MOST_SCORED);
  const candidates = moves.slice(0, MOST_SCORED).map((move) => move.uci);
  const scores = useLoad(
    () => api.post("/api/openings/scores", { fen, chess960, candidates }),
    [fen, String(candidates)],
    SETTLE_MS,
  );
  if (!moves.length) return <p class="dim openings-inset">The game is over here.</p>;
  return (
    <table class="openings-moves" aria-busy={isStale}>
      <thead>
        <tr>
          <th>Move</th>
          <th class="number">Games</th>
          <th>{found.name ? "Score" : "For White"}</th>
          <th class="number" title={`How often players rated ${found.rating} choose it`}>
            Peers
          </th>
          <th class="number">Engine</th>
        </tr>
      </thead>
      <tbody>
        {moves.map((move) => (
          <tr key={move.uci}>
            <td>
              <button type="button" class="openings-move" onClick={() => isStale || onMove(move.uci)}>
                {move.san}
              </button>
            </td>
            <td class="number">
              {move.games > 0 && (
                <Link
                  href={addressOf("/games", { ...filters, fen: play(fen, move.uci, chess960)?.fen })}
                  title={`The games that reach the position after ${move.san}`}
                >
                  {move.games.toLocaleString("en")}
                </Link>
              )}
            </td>
            <td>
              <Results {...move} />
            </td>
            <td class="number">{percent(move.peers)}</td>
            <td class="number dim">{scores.loading ? "…" : scores.data?.[move.uci]}</td>
          </tr>
        ))}
      </tbody>
      {moves.length < all.length && (
        <tfoot>
          <tr>
            <td colSpan={5}>
              <Button kind="quiet" size="small" onClick={() => setExpanded(fen)}>
                Show {all.length - moves.length} more
              </Button>
            </td>
          </tr>
        </tfoot>
      )}
    </table>
  );
}
