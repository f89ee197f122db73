import { max } from "d3-array";
import { scaleLinear, scaleSqrt } from "d3-scale";
import { area, curveMonotoneX } from "d3-shape";
import type { ComponentChildren } from "preact";
import type { Schema } from "@/api";
import { counted } from "@/ui";
import { MoveLink } from "./Overview";
import { labelOf, lookOf, type Move } from "./qualities";
import { useWidth } from "./useWidth";

const HEIGHT = 84;
const MARGIN = 6;

interface Props {
  moves: Move[];
  /** Plies played. */
  ply: number;
  onPly: (ply: number) => void;
}

interface FrameProps extends Props {
  label: string;
  class: string;
  children: (x: (ply: number) => number, width: number) => ComponentChildren;
}

/** Plies run across it, and pointing at one goes there. The Stepper does the same for the keyboard. */
function Frame({ moves, ply, onPly, label, class: name, children }: FrameProps) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const x = scaleLinear([0, moves.length], [0, width - MARGIN]).clamp(true);
  const point = (event: PointerEvent) => {
    const left = ref.current?.getBoundingClientRect().left ?? 0;
    if (event.buttons === 1) onPly(Math.round(x.invert(event.clientX - left)));
  };
  return (
    <div ref={ref} class={`game-chart ${name}`}>
      <svg width={width} height={HEIGHT} role="img" aria-label={label} onPointerDown={point} onPointerMove={point}>
        {width > 0 && children(x, width)}
        <line class="level" x2={width} y1={HEIGHT / 2} y2={HEIGHT / 2} />
        <line class="now" x1={x(ply)} x2={x(ply)} y2={HEIGHT} />
      </svg>
    </div>
  );
}

export function ChanceChart(props: Props) {
  const { moves } = props;
  const y = scaleLinear([0, 100], [HEIGHT - 2, 2]);
  const chances = [moves[0]?.chance ?? 50, ...moves.map(({ chance }) => chance)];
  return (
    <Frame {...props} class="chances" label="White's chance to win, move by move">
      {(x, width) => (
        <>
          <path
            d={
              area<number>()
                .x((_, ply) => (ply > moves.length ? width : x(ply)))
                .y0(HEIGHT)
                .y1(y)
                .curve(curveMonotoneX)([...chances, ...chances.slice(-1)]) ?? ""
            }
          />
          {moves.map((move, index) => {
            const { fill } = lookOf(move.quality);
            const level = Math.min(Math.max(y(move.chance), 5), HEIGHT - 5);
            return (
              fill && (
                <circle
                  key={index}
                  cx={x(index + 1)}
                  cy={level}
                  r={move.quality === "inaccuracy" ? 3 : 4.5}
                  fill={fill}
                >
                  <title>{labelOf(move)}</title>
                </circle>
              )
            );
          })}
        </>
      )}
    </Frame>
  );
}

type Timing = Schema<"Timing"> | null;

export function durationText(seconds: number): string {
  if (seconds < 60) return `${seconds < 10 ? seconds.toFixed(1) : Math.floor(seconds)} s`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export const PACES = { haste: "in haste", "time trouble": "in time trouble" };

function isMistake(move: Move): boolean {
  return move.judgement === "mistake" || move.judgement === "blunder";
}

/** White's seconds rise from the middle, and Black's hang from it. */
export function TimeChart({ timings, ...props }: Props & { timings: Timing[] }) {
  const { moves } = props;
  const length = scaleSqrt([0, max(timings, (each) => each?.seconds) || 1], [1, HEIGHT / 2 - 3]);
  return (
    <Frame {...props} class="times" label="The time taken for each move">
      {(x) =>
        moves.map((move, index) => {
          const timing = timings[index];
          if (!timing) return null;
          const [step, size, isWhite] = [2 * x(1), length(timing.seconds), move.colour === "white"];
          const wide = Math.min(0.75 * step, 2 * MARGIN);
          return (
            <g key={index}>
              {timing.pace === "time trouble" && (
                <rect class="trouble" x={x(index)} y={isWhite ? 0 : HEIGHT / 2} width={step} height={HEIGHT / 2} />
              )}
              <rect
                class="seconds"
                style={isMistake(move) ? { fill: lookOf(move.quality).fill } : undefined}
                x={x(index + 1) - wide / 2}
                y={isWhite ? HEIGHT / 2 - size : HEIGHT / 2}
                width={wide}
                height={size}
              />
              <title>{`${labelOf(move)}: ${durationText(timing.seconds)}`}</title>
            </g>
          );
        })
      }
    </Frame>
  );
}

/** The mistakes that were made in haste or in time trouble. */
export function HurriedMistakes({ moves, timings, onPly }: Omit<Props, "ply"> & { timings: Timing[] }) {
  return (
    <>
      {Object.entries(PACES).map(([pace, words]) => {
        const found = [...moves.entries()].filter(([index, move]) => isMistake(move) && timings[index]?.pace === pace);
        return (
          found.length > 0 && (
            <p key={pace} class="small">
              <span class="dim">
                {counted(found.length, "mistake")} {words}:
              </span>{" "}
              {found.map(([index]) => (
                <MoveLink key={index} moves={moves} index={index} onPly={onPly} />
              ))}
            </p>
          )
        );
      })}
    </>
  );
}
