import { FileDown, Microscope, RefreshCw, Share } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { useParams } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { BoardLayout, Gauge, Stepper, stepsAlong } from "@/board";
import { scoreText } from "@/chess";
import { JobProgress } from "@/pages/jobs";
import {
  Annotator,
  EditBar,
  EngineLines,
  MoveList,
  type OpenedGame,
  openGame,
  placeOf,
  SaveState,
  SaveTrouble,
  type Study,
  StudyBoard,
  StudyInput,
  StudyStepper,
  type TreeNode,
  useEngine,
  useStudyAddress,
} from "@/study";
import { addressOf, Button, Card, capitalised, Loaded, Notice, Spinner, useQuery } from "@/ui";
import { Coach } from "./Coach";
import { ChanceChart, HurriedMistakes, TimeChart } from "./GameCharts";
import { FocusCard, Scorecard } from "./Overview";
import { previewedBoard, shapesAfter } from "./preview";
import { lookOf } from "./qualities";
import { useReview } from "./useReview";
import { type ShownLine, useShownLine } from "./useShownLine";
import { useTriedMove } from "./useTriedMove";
import { indexAt, Walk } from "./Walk";
import "./sides.css";
import "./review.css";

type Review = Schema<"ShownReview">;
type Reviewing = ReturnType<typeof useReview>;

/** A kept analysis may have been given other moves since its review was fetched. */
function fits(review: Review, study: Study): boolean {
  const played = study.mainLine.slice(1);
  return played.length === review.moves.length && review.moves.every(({ uci }, index) => played[index]?.uci === uci);
}

function markerOf(review: Review | undefined, study: Study) {
  return (node: TreeNode) => {
    const move = review?.moves[node.ply - study.root.ply - 1];
    if (!move) return undefined;
    const sign = lookOf(move.quality).glyph;
    return { sign, tone: sign && move.quality, note: move.mate === 0 ? "" : scoreText(move) };
  };
}

/** What stands in the coach's place until there is a review. */
function Unreviewed({ reviewing: { load, failure, start }, opened }: { reviewing: Reviewing; opened: OpenedGame }) {
  if (opened.study.mainLine.length < 2) return <Notice>This game has no moves to review.</Notice>;
  if (load.error) return <Loaded load={load}>{() => null}</Loaded>;
  if (!failure && (!load.data || load.loading)) return <Spinner />;
  return (
    <Notice tone="warn" class="row">
      <span class="grow">{failure ? capitalised(failure.message) : "The moves have changed since the review."}</span>
      <Button size="small" onClick={() => opened.saver.flush().then(() => start(true))}>
        Review
      </Button>
    </Notice>
  );
}

function Charts({ review: { moves, summary }, line, study }: { review: Review; line: ShownLine; study: Study }) {
  const ply = line.ply < 0 ? Number(placeOf(study).ply) : line.ply;
  const shared = { moves, onPly: line.goToPly };
  return (
    <>
      <ChanceChart {...shared} ply={ply} />
      {summary.timings.some(Boolean) && (
        <Card title="Time used" actions={<small class="dim">White above, Black below. Time trouble is shaded.</small>}>
          <TimeChart {...shared} ply={ply} timings={summary.timings} />
          <HurriedMistakes {...shared} timings={summary.timings} />
        </Card>
      )}
    </>
  );
}

function Figures({
  opened,
  review,
  line,
  reviewing,
}: {
  opened: OpenedGame;
  review: Review;
  line: ShownLine;
  reviewing: Reviewing;
}) {
  const { row, study, saver } = opened;
  const [number, side] = [row.id, study.orientation.value];

  /** With the notes that were typed a moment ago. */
  async function save(address: string) {
    await saver.flush();
    location.assign(address);
  }

  return (
    <>
      {!review.is_current && <Notice>An earlier version of Kibitz made this review. A new one explains more.</Notice>}
      <Card>
        <Scorecard review={review} ply={line.ply} onPly={line.goToPly} />
      </Card>
      <FocusCard
        review={review}
        onPly={line.goToPly}
        side={side}
        person={row[`${side}_person`]}
        isUser={side === row.colour}
      />
      <div class="review-actions">
        <Button
          size="small"
          icon={Share}
          title="One HTML file, to send to anybody"
          onClick={() => save(api.address("/api/reviews/{number}/page", { number, side }))}
        >
          Save as a page
        </Button>
        <Button
          size="small"
          icon={FileDown}
          title="With the review and your notes"
          onClick={() => save(api.address("/api/reviews/{number}/pgn", { number }))}
        >
          Save as PGN
        </Button>
        <Button
          size="small"
          icon={Microscope}
          title="With the explorer, and what each rating plays"
          href={addressOf(`/analyse/${number}`, { ...placeOf(study), side })}
        >
          Analyse
        </Button>
        <Button size="small" icon={RefreshCw} disabled={!!reviewing.job} onClick={() => reviewing.start(true)}>
          Review again
        </Button>
      </div>
    </>
  );
}

function Browser({ opened, reviewing, review }: { opened: OpenedGame; reviewing: Reviewing; review?: Review }) {
  const { study, saver, row } = opened;
  const [, setQuery] = useQuery();
  useStudyAddress(study);
  const line = useShownLine(study);
  const engine = useEngine(study, "review engine", false);
  const marker = useMemo(() => markerOf(review, study), [review, study]);
  const [move, side] = [review?.moves[line.ply - 1], study.orientation.value];
  const tried = useTriedMove(study, !!review && line.ply < 0);
  const { preview, onPreview } = tried ?? { preview: line.preview, onPreview: line.showLine };
  const shapes =
    tried?.shapes ?? (move && (preview ? previewedBoard(move, preview, study.chess960).shapes : shapesAfter(move)));

  return (
    <BoardLayout
      title={`${row.white} – ${row.black}`}
      class="review"
      gauge={<Gauge chance={engine.chance ?? (tried?.move ?? move)?.chance} orientation={side} />}
      board={<StudyBoard study={study} shapes={shapes?.length ? shapes : engine.shapes} />}
      below={
        <div class="review-controls">
          <StudyInput study={study} />
          {preview ? (
            <Stepper {...stepsAlong(preview, onPreview)} onFlip={() => study.flip()} />
          ) : (
            <StudyStepper study={study} />
          )}
        </div>
      }
      under={review && <Charts study={study} review={review} line={line} />}
      extra={
        review ? (
          <Figures opened={opened} review={review} line={line} reviewing={reviewing} />
        ) : (
          <Card title={`${row.white} – ${row.black}`}>
            <p class="dim">{row.opening}</p>
          </Card>
        )
      }
    >
      <SaveTrouble saver={saver} />
      {reviewing.job && (
        <Card>
          <JobProgress job={reviewing.job} />
        </Card>
      )}
      {review && reviewing.failure && <Notice tone="warn">{capitalised(reviewing.failure.message)}</Notice>}
      {review && (
        <Coach study={study} review={review} line={line} tried={tried} onWalk={() => setQuery({ walk: 1, side })} />
      )}
      {!review && !reviewing.job && <Unreviewed reviewing={reviewing} opened={opened} />}
      <Card flush class="review-moves">
        <EngineLines study={study} engine={engine} />
        <MoveList study={study} marker={marker} />
        <div class="review-edits">
          <EditBar study={study} />
          <SaveState saver={saver} />
        </div>
        <details>
          <summary>Comment and glyphs</summary>
          <Annotator study={study} />
        </details>
      </Card>
    </BoardLayout>
  );
}

function Game({ opened }: { opened: OpenedGame }) {
  const { study, row } = opened;
  const [query, setQuery] = useQuery();
  const reviewing = useReview(row.id, row.plies > 0);
  const { data } = reviewing.load;
  const review = data && fits(data, study) ? data : undefined;
  const side = query.side === "white" || query.side === "black" ? query.side : study.orientation.value;
  const stop = Number(query.walk);
  // Or the game's own board would come first, and take the move that was meant as an answer.
  if (stop && data === undefined && !reviewing.load.error) return <Spinner />;
  if (review && indexAt(review, side, stop) !== undefined) {
    return (
      <Walk
        game={row.id}
        review={review}
        side={side}
        chess960={study.chess960}
        stop={stop}
        onStop={(walk) => setQuery({ walk })}
        onLeave={(ply) => setQuery({ walk: null, line: null, ply })}
      />
    );
  }
  return <Browser opened={opened} reviewing={reviewing} review={review} />;
}

export function ReviewPage() {
  const number = Number(useParams().id);
  const load = useLoad(() => openGame(number), [number]);
  return <Loaded load={load}>{(opened) => <Game key={opened.row.id} opened={opened} />}</Loaded>;
}
