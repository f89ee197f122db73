import { Microscope, Trash2 } from "lucide-preact";
import { Link } from "wouter-preact";
import { api, type Schema } from "@/api";
import { type Colour, resultText } from "@/chess";
import { addressOf, Button, capitalised, classes, confirm, counted } from "@/ui";

type Game = Schema<"GameRow">;

function isNamed({ white, black }: Game): boolean {
  return [white, black].some((name) => name && name !== "?");
}

function titleOf(game: Game): string {
  return isNamed(game) ? `${game.white} – ${game.black}` : game.event || capitalised(game.kind);
}

/** The class that colours the result for the player whose games these are. */
function outcomeOf({ result, colour }: Game): string | undefined {
  if (!colour || (result !== "1-0" && result !== "0-1")) return undefined;
  return (result === "1-0") === (colour === "white") ? "good" : "bad";
}

function Player({ game, side }: { game: Game; side: Colour }) {
  const rating = game[`${side}_rating`];
  return (
    <span class={classes("games-side", side, game.colour === side && "own")}>
      <span class="ellipsis">{game[side]}</span> {rating && <small class="dim">{rating}</small>}
    </span>
  );
}

function Row({ game, onDeleted }: { game: Game; onDeleted: () => void }) {
  const place = { id: game.id, ply: game.ply, side: game.colour === "black" ? "black" : null };
  const [review, analysis] = [addressOf("/review/{id}", place), addressOf("/analyse/{id}", place)];
  const details = [capitalised(game.speed), counted(Math.ceil(game.plies / 2), "move"), isNamed(game) && game.event];

  async function remove() {
    const text = `${titleOf(game)} will go, with its notes, its review and the exercises made from it.`;
    if (!(await confirm({ title: `Delete this ${game.kind}?`, text, yes: "Delete", no: "Keep it", danger: true })))
      return;
    await api.delete("/api/games/{number}", { number: game.id });
    onDeleted();
  }

  return (
    <tr>
      <td class="games-players">
        <Link href={game.kind === "analysis" && !game.reviewed ? analysis : review}>
          {isNamed(game) ? (
            <>
              <Player game={game} side="white" />
              <Player game={game} side="black" />
            </>
          ) : (
            <span class="games-title">{titleOf(game)}</span>
          )}
        </Link>
        <small class="dim phone-only ellipsis">
          {[game.moment.slice(0, 10), game.opening].filter(Boolean).join(" · ")}
        </small>
      </td>
      <td class="games-result">
        <span class={classes("tag", outcomeOf(game))}>
          {game.kind === "analysis" ? "Analysis" : resultText(game.result)}
        </span>
      </td>
      <td class="games-opening wide-only">
        <span class="ellipsis" title={game.opening}>
          {game.opening}
        </span>
        <small class="dim ellipsis">{details.filter(Boolean).join(" · ")}</small>
      </td>
      <td class="games-date dim wide-only">{game.moment.slice(0, 10)}</td>
      <td class="games-accuracy">
        {game.reviewed
          ? [game.white_accuracy, game.black_accuracy].map((value, index) => (
              <span key={index}>{value === null ? "–" : `${Math.round(value)}%`}</span>
            ))
          : game.plies > 0 && <Link href={review}>Review</Link>}
      </td>
      <td class="games-actions">
        <Button kind="quiet" size="small" class="wide-only" icon={Microscope} label="Open in Analyse" href={analysis} />
        <Button kind="quiet" size="small" icon={Trash2} label="Delete" onClick={remove} />
      </td>
    </tr>
  );
}

export function GameTable({ games, onDeleted }: { games: Game[]; onDeleted: () => void }) {
  return (
    <table class="games-table">
      <thead>
        <tr>
          <th class="games-players">Players</th>
          <th class="games-result">Result</th>
          <th class="games-opening wide-only">Opening</th>
          <th class="games-date wide-only">Date</th>
          <th class="games-accuracy">Accuracy</th>
          <th class="games-actions">
            <span class="visually-hidden">Actions</span>
          </th>
        </tr>
      </thead>
      <tbody>
        {games.map((game) => (
          <Row key={game.id} game={game} onDeleted={onDeleted} />
        ))}
      </tbody>
    </table>
  );
}
