import { scaleLinear } from "d3-scale";
import { curveMonotoneX, line } from "d3-shape";
import { api, type Load, type Schema, useLoad } from "@/api";
import { Loaded, percent } from "@/ui";
import type { Study } from "./Study";

const [WIDTH, HEIGHT] = [340, 150];
const SETTLE_MS = 120;

type Peers = Schema<"Peers">;

/** The opening's name, and what people of each rating play in the study's position. */
export function usePeers(study: Study): Load<Peers> {
  const { node } = study;
  return useLoad(() => api.post("/api/peers", study.position(node)), [node], SETTLE_MS);
}

function Chart({ ratings, moves }: Peers) {
  const x = scaleLinear([Math.min(...ratings), Math.max(...ratings)], [36, WIDTH - 16]);
  const y = scaleLinear([0, Math.max(...moves.flatMap(({ shares }) => shares))], [HEIGHT - 22, 8]).nice(4);
  const curve = line<number>((_, index) => x(ratings[index] ?? 0), y).curve(curveMonotoneX);
  return (
    <svg class="peers-chart" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label="Each move's share by rating">
      {y.ticks(4).map((share) => (
        <g key={share}>
          <line x1={36} x2={WIDTH - 16} y1={y(share)} y2={y(share)} />
          <text x={31} y={y(share) + 4} text-anchor="end">
            {percent(share)}
          </text>
        </g>
      ))}
      {ratings
        .filter((_, index) => index % 2 === 0)
        .map((rating) => (
          <text key={rating} x={x(rating)} y={HEIGHT - 4} text-anchor="middle">
            {rating}
          </text>
        ))}
      {moves.map(({ uci, shares }, index) => (
        <path key={uci} class={`series-${index}`} d={curve(shares) ?? ""} />
      ))}
    </svg>
  );
}

export function PeersChart({ study, peers }: { study: Study; peers: Load<Peers> }) {
  return (
    <Loaded load={peers}>
      {(data) =>
        data.moves.length === 0 ? (
          <p class="dim">There is no move to play.</p>
        ) : (
          <div class="stack tight" aria-busy={peers.loading}>
            <Chart {...data} />
            <div class="peers-moves">
              {data.moves.map(({ uci, san, shares }, index) => (
                <button
                  key={uci}
                  type="button"
                  class={`button small series-${index}`}
                  title={data.ratings.map((rating, at) => `${rating}: ${percent(shares[at] ?? 0)}`).join("\n")}
                  onClick={({ detail }) => detail < 2 && !peers.loading && study.play(uci)}
                >
                  {san}
                </button>
              ))}
            </div>
          </div>
        )
      }
    </Loaded>
  );
}
