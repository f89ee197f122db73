import { extent } from "d3-array";
import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import { useWidth } from "@/pages/review/useWidth";

const HEIGHT = 170;
const MARGIN = { top: 10, right: 12, bottom: 24, left: 42 };

export interface Series {
  name: string;
  values: (number | null)[];
  /** Drawn dashed, as what the other is compared with. */
  isReference?: boolean;
}

interface Props {
  label: string;
  /** One for each value. Only as many are written as fit. */
  names: string[];
  series: Series[];
  format: (value: number) => string;
  fromZero?: boolean;
}

export function LineChart({ label, names, series, format, fromZero }: Props) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const [low = 0, high = 1] = extent(series.flatMap(({ values }) => values.filter((value) => value !== null)));
  const x = scaleLinear([0, names.length - 1], [MARGIN.left, width - MARGIN.right]);
  const y = scaleLinear([fromZero ? 0 : low, high], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(3);
  const path = line<number | null>(
    (_, index) => x(index),
    (value) => y(value ?? 0),
  ).defined((value) => value !== null);
  const last = names.length - 1;
  const allFit = names.join("").length * 11 < width;
  return (
    <div ref={ref} class="line-chart">
      <svg width={width} height={HEIGHT} role="img" aria-label={label}>
        {y.ticks(3).map((tick) => (
          <g key={tick}>
            <line x1={MARGIN.left} x2={width} y1={y(tick)} y2={y(tick)} />
            <text x={MARGIN.left - 8} y={y(tick) + 4} text-anchor="end">
              {format(tick)}
            </text>
          </g>
        ))}
        {names.map(
          (name, index) =>
            (allFit || index === 0 || index === last) && (
              <text
                key={index}
                x={x(index)}
                y={HEIGHT - 4}
                text-anchor={index === 0 ? "start" : index === last ? "end" : "middle"}
              >
                {name}
              </text>
            ),
        )}
        {series.map(({ name, values, isReference }) => (
          <g key={name} class={isReference ? "reference" : "own"}>
            <path d={path(values) ?? ""} />
            {values.map(
              (value, index) =>
                value !== null && (
                  <circle key={index} cx={x(index)} cy={y(value)} r={isReference ? 2 : 3.5}>
                    <title>{`${name}, ${names[index]}: ${format(value)}`}</title>
                  </circle>
                ),
            )}
          </g>
        ))}
      </svg>
      <p class="legend small dim">
        {series.map(({ name, isReference }) => (
          <span key={name} class={isReference ? "reference" : "own"}>
            {name}
          </span>
        ))}
      </p>
    </div>
  );
}
