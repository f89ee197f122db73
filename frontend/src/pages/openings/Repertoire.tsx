import { useState } from "preact/hooks";
import { api, type Schema, useLoad } from "@/api";
import { arrow, type Brush, type Colour, circle, type Shape, turnOf } from "@/chess";
import { Loaded, useQuery } from "@/ui";
import { Chapters, Filling } from "./Chapters";
import { LineLayout, useLine } from "./line";
import { Choices, Gaps, Traps } from "./Overview";
import { PositionCard } from "./PositionCard";
import { Suggestions } from "./Suggestions";

function shapesOf(here: Schema<"RepertoirePosition">, isOwn: boolean): Shape[] {
  const drawn = here.arrows.map(({ start, end, colour }) =>
    start === end ? circle(start, colour as Brush) : arrow(start + end, colour as Brush),
  );
  const own = here.moves.filter((move) => isOwn && !move.is_aside);
  return [...own.map((move) => arrow(move.uci, "paleBlue")), ...drawn];
}

export function Repertoire({ colour }: { colour: Colour }) {
  const line = useLine();
  const [query] = useQuery();
  const rating = Number(query.rating) || undefined;
  const depth = Number(query.depth) || undefined;
  const [changes, setChanges] = useState(0);
  const onChange = () => setChanges((count) => count + 1);
  const summary = useLoad(
    () => api.get("/api/repertoire/{colour}", { colour, rating, depth }),
    [changes, rating, depth],
  );
  const here = useLoad(
    async () => ({
      key: line.key,
      ...(await api.post("/api/repertoire/{colour}/position", line.position, { colour, rating })),
    }),
    [line.key, changes, rating],
  );
  const current = here.data?.key === line.key ? here.data : undefined;
  const isOwn = turnOf(line.fen) === colour;
  const extra = (
    <Loaded load={summary}>
      {(found) => (
        <>
          {found.moves > 0 && <Choices colour={colour} summary={found} />}
          {found.moves > 0 && <Gaps colour={colour} summary={found} />}
          <Filling colour={colour} isEmpty={!found.moves} onChange={onChange} />
        </>
      )}
    </Loaded>
  );
  const under = summary.data && summary.data.chapters.length > 0 && (
    <>
      <Traps key={`${changes} ${rating}`} colour={colour} rating={rating} />
      <Chapters colour={colour} summary={summary.data} onChange={onChange} />
    </>
  );
  return (
    <LineLayout
      title="Repertoire"
      colour={colour}
      line={line}
      shapes={current ? shapesOf(current, isOwn) : []}
      extra={extra}
      under={under}
    >
      <Loaded load={here}>
        {(found) => <PositionCard colour={colour} line={line} here={found} isStale={!current} onChange={onChange} />}
      </Loaded>
      {current && isOwn && (
        <Suggestions
          key={line.key}
          colour={colour}
          line={line}
          rating={rating}
          prepared={current.moves.filter((move) => !move.is_aside).map((move) => move.uci)}
          onChange={onChange}
        />
      )}
    </LineLayout>
  );
}
