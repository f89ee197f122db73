import { api, useLoad } from "@/api";
import type { Colour } from "@/chess";
import { counted, Loaded, type Options, Segmented, useStored } from "@/ui";
import { MoveTable } from "./MoveTable";
import { COLOURS } from "./terms";
import "./openings.css";

interface Props {
  fen: string;
  chess960?: boolean;
  /** The position as a start and moves in UCI, which name the opening and tell the human model how it came about. */
  start: string;
  moves: string[];
  onMove: (uci: string) => void;
}

type Whose = Colour | "everyone";
const WHOSE: Options<Whose> = [...COLOURS, ["everyone", "All games"]];

/** The explorer beside the analysis board. */
export function ExplorerPanel({ fen, chess960 = false, start, moves, onMove }: Props) {
  const [whose, setWhose] = useStored<Whose>("explorer", "everyone");
  const colour = whose === "everyone" ? null : whose;
  const load = useLoad(
    () => api.post("/api/openings/explore", { fen: start, chess960, moves, colour, everyone: !colour }),
    [fen, chess960, whose],
    80,
  );
  return (
    <div class="stack tight">
      <Segmented label="Whose games" value={whose} options={WHOSE} onChange={setWhose} />
      <Loaded load={load}>
        {(found) => (
          <>
            <p class="dim small">
              {[found.opening, found.name, counted(found.games, "game")].filter(Boolean).join(" · ")}
            </p>
            <MoveTable
              found={found}
              chess960={chess960}
              filters={{ name: found.name, colour: found.name && colour }}
              isStale={load.loading}
              onMove={onMove}
            />
          </>
        )}
      </Loaded>
    </div>
  );
}
