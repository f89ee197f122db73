import { GraduationCap } from "lucide-preact";
import { api, type Schema } from "@/api";
import { turnOf } from "@/chess";
import { Button, capitalised, Notice, SaidParts } from "@/ui";
import { type Game, type LiveGame, opponentOf } from "./useLiveGame";

interface Props {
  live: LiveGame;
  game: Game;
}

function turnText({ live, game }: Props): string {
  const turn = turnOf(game.fen);
  if (!live.isConnected) return "Reconnecting…";
  if (game.terms.opponent === null) return `${capitalised(turn)} to move`;
  if (turn === game.user) return "Your move";
  if (game.checking) return "The coach is looking at your move…";
  return game.warning || game.trouble ? "The game is waiting" : `${opponentOf(game).name} is thinking…`;
}

function verdict(game: Game, over: Schema<"GameOver">): string {
  if (!over.winner) return "Draw";
  if (game.terms.opponent === null) return `${game[over.winner].name} won`;
  return over.winner === game.user ? "You won" : "You lost";
}

/** Whose move it is, or how the game ended. */
export function Status(props: Props) {
  const { game } = props;
  return (
    <div class="game-status" role="status">
      {game.over ? (
        <>
          <strong>
            {verdict(game, game.over)} · {game.over.result.replaceAll("1/2", "½")}
          </strong>
          <span>{game.over.reason}</span>
        </>
      ) : (
        <>
          <strong>{turnText(props)}</strong>
          <span class="dim small ellipsis">{game.opening ?? "\u00a0"}</span>
        </>
      )}
    </div>
  );
}

/** Draws on offer or to be claimed, and an opponent that has failed. */
export function News({ live, game }: Props) {
  const { name } = opponentOf(game);
  const { id } = game;

  function drawButton(action: Schema<"DrawAction">["action"], text: string) {
    return (
      <Button size="small" onClick={() => live.act(api.post("/api/play/{id}/draw", { action }, { id }))}>
        {text}
      </Button>
    );
  }

  return (
    <>
      {game.trouble && (
        <Notice tone="bad" class="row">
          <span class="grow">
            {name} cannot move: {game.trouble}
          </span>
          <Button size="small" onClick={() => live.act(api.post("/api/play/{id}/play-on", undefined, { id }))}>
            Try again
          </Button>
        </Notice>
      )}
      {game.claim && (
        <Notice class="row">
          <span class="grow">
            {game.claim === "repetition"
              ? "This position has come three times."
              : "Fifty moves have passed with no capture or pawn move."}
          </span>
          {drawButton("claim", "Claim a draw")}
        </Notice>
      )}
      {game.offer === game.user && <Notice>You have offered a draw. {name} is thinking it over.</Notice>}
      {game.offer && game.offer !== game.user && (
        <Notice class="row">
          <span class="grow">{name} offers a draw.</span>
          {drawButton("agree", "Accept")}
          {drawButton("decline", "Decline")}
        </Notice>
      )}
      {game.declined && <Notice tone="warn">{name} declines the draw.</Notice>}
    </>
  );
}

interface CoachProps extends Props {
  warning: Schema<"CoachWarning">;
  onTakeBack: () => unknown;
  /** Show moves, in SAN, from the position before the blunder. */
  onShowLine: (sans: string[]) => void;
}

export function CoachSays({ live, game, warning, onTakeBack, onShowLine }: CoachProps) {
  return (
    <Notice tone="warn" class="stack coach-says">
      <p>
        <GraduationCap aria-hidden="true" /> <strong>That is a blunder.</strong>{" "}
        <SaidParts parts={warning.summary} onShow={onShowLine} />
      </p>
      <div class="row even">
        <Button kind="primary" onClick={onTakeBack}>
          Try another move
        </Button>
        <Button onClick={() => live.act(api.post("/api/play/{id}/play-on", undefined, { id: game.id }))}>
          Play on
        </Button>
      </div>
    </Notice>
  );
}
