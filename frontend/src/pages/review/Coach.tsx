// The card beside the board: what the coach says of the position that is shown.
import { ChevronRight, Footprints, Undo2 } from "lucide-preact";
import type { Schema } from "@/api";
import { playSans } from "@/chess";
import type { Explained } from "@/pages/analyse/useExplanation";
import { AddToSet } from "@/pages/practice/AddToSet";
import { placeOf, type Study } from "@/study";
import { Button, capitalised, Notice, Spinner } from "@/ui";
import { Explanation } from "./Explanation";
import { durationText, PACES } from "./GameCharts";
import { MoveLink, Story } from "./Overview";
import type { ShownLine } from "./useShownLine";

interface Props {
  study: Study;
  review: Schema<"ShownReview">;
  line: ShownLine;
  tried?: Explained;
  onWalk: () => void;
}

function Introduction({ study, review, line, onWalk }: Props) {
  const side = study.orientation.value;
  return (
    <>
      <h2>How it went</h2>
      <Story review={review} onPly={line.goToPly} />
      {review.stops[side]?.length ? (
        <Button kind="primary" icon={Footprints} onClick={onWalk}>
          Try {capitalised(side)}'s mistakes again
        </Button>
      ) : null}
    </>
  );
}

function keepButton(study: Study) {
  return (
    study.aside && (
      <Button size="small" title="Add this line to the game's variations" onClick={() => study.keepAside()}>
        Keep
      </Button>
    )
  );
}

function Variation({ study, line, tried }: Props) {
  const fork = Number(placeOf(study).ply);
  return (
    <>
      <div class="row between">
        <span class="stat-label">Your variation</span>
        <Button size="small" icon={Undo2} onClick={() => line.goToPly(fork + 1)}>
          Back to the game
        </Button>
      </div>
      {tried?.move && (
        <Explanation
          move={tried.move}
          preview={tried.preview}
          onPreview={tried.onPreview}
          lineActions={keepButton(study)}
        />
      )}
      {tried?.isThinking && <Spinner>Looking at the move…</Spinner>}
      {tried?.error && <Notice tone="bad">{capitalised(tried.error.message)}</Notice>}
    </>
  );
}

function Remarks({ study, review, line }: Props) {
  const [move, timing] = [review.moves[line.ply - 1], review.summary.timings[line.ply - 1]];
  if (!move) return null;
  const answer = playSans(move.fen, move.better_line, study.chess960).map(({ uci }) => uci);
  return (
    <>
      <Explanation move={move} preview={line.preview} onPreview={line.showLine} lineActions={keepButton(study)} />
      {move.repeats !== null && (
        <p class="small dim">
          The same lesson as <MoveLink moves={review.moves} index={move.repeats} onPly={line.goToPly} />
        </p>
      )}
      <div class="coach-foot">
        {timing && (
          <p class="small dim">
            Played in {durationText(timing.seconds)}
            {timing.pace && move.judgement ? `, ${PACES[timing.pace]},` : ""} with {durationText(timing.left)} left.
          </p>
        )}
        {answer.length > 0 && <AddToSet fen={move.fen} chess960={study.chess960} line={answer} />}
      </div>
    </>
  );
}

function KeyMoments({ study, review, line, onWalk }: Props) {
  const next = review.key_moments.find((index) => index + 1 > line.ply);
  if (review.key_moments.length === 0) return null;
  return (
    <nav class="key-moments" aria-label="Key moments">
      <div class="grow">
        <span class="stat-label">Key moments </span>
        {review.key_moments.map((index) => (
          <MoveLink
            key={index}
            moves={review.moves}
            index={index}
            onPly={line.goToPly}
            isCurrent={index + 1 === line.ply}
          />
        ))}
      </div>
      {line.ply !== 0 && review.stops[study.orientation.value]?.length ? (
        <Button size="small" icon={Footprints} label="Try the mistakes again" onClick={onWalk} />
      ) : null}
      <Button
        size="small"
        icon={ChevronRight}
        label="Next key moment"
        disabled={next === undefined}
        onClick={() => line.goToPly((next ?? 0) + 1)}
        repeat
      />
    </nav>
  );
}

export function Coach(props: Props) {
  const Content = props.tried ? Variation : props.line.ply > 0 ? Remarks : Introduction;
  return (
    <section class="card coach" aria-label="The coach">
      <div class="stack coach-words" aria-live="polite">
        <Content {...props} />
      </div>
      <KeyMoments {...props} />
    </section>
  );
}
