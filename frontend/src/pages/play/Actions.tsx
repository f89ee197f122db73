import { Flag, Handshake, Lightbulb, MessageSquareText, RotateCcw, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "@/api";
import { type Colour, otherColour } from "@/chess";
import { attempt, Button, capitalised, confirm, Dialog } from "@/ui";
import type { Hints } from "./useHints";
import type { Game, LiveGame } from "./useLiveGame";

interface Props {
  live: LiveGame;
  game: Game;
}

interface PlayingProps extends Props {
  hints: Hints;
  mayMove: boolean;
  onTakeBack: () => unknown;
}

export function PlayingActions({ live, game, hints, mayMove, onTakeBack }: PlayingProps) {
  const [isAskingWho, setAskingWho] = useState(false);
  const isForTwo = game.terms.opponent === null;
  const { id } = game;

  function resign(colour: Colour) {
    setAskingWho(false);
    return attempt(() => live.act(api.post("/api/play/{id}/resign", { colour }, { id })));
  }

  async function askToResign() {
    if (isForTwo) setAskingWho(true);
    else if (await confirm({ title: "Resign this game?", yes: "Yes, resign", no: "Play on", danger: true })) {
      await resign(game.user);
    }
  }

  async function offerDraw() {
    if (isForTwo && !(await confirm({ title: "Do you both agree to a draw?", yes: "We agree", no: "Play on" }))) return;
    await live.act(api.post("/api/play/{id}/draw", { action: isForTwo ? "agree" : "offer" }, { id }));
  }

  return (
    <div class="game-actions">
      <Button icon={Undo2} disabled={game.back_to === null} onClick={onTakeBack}>
        Take back
      </Button>
      <Button icon={Lightbulb} disabled={!mayMove || !hints.hasMore} onClick={hints.next}>
        {hints.given.length ? "Next hint" : "Hint"}
      </Button>
      <Button icon={Handshake} disabled={game.offer !== null || game.declined || !!game.warning} onClick={offerDraw}>
        Offer draw
      </Button>
      <Button icon={Flag} onClick={askToResign}>
        Resign
      </Button>
      {isAskingWho && (
        <Dialog title="Who resigns?" onClose={() => setAskingWho(false)}>
          {(["white", "black"] as const).map((colour) => (
            <Button key={colour} onClick={() => resign(colour)}>
              {capitalised(colour)} resigns ({game[colour].name})
            </Button>
          ))}
        </Dialog>
      )}
    </div>
  );
}

export function EndedActions({ live, game }: Props) {
  // A position of the user's own is for practising one side.
  const isSetUp = Boolean(game.terms.fen || game.terms.moves.length || game.terms.book);
  const again = { ...game.terms, colour: isSetUp ? game.user : otherColour(game.user) };
  return (
    <div class="row even">
      {game.over?.saved && (
        <Button kind="primary" icon={MessageSquareText} href={`/review/${game.over.saved}`}>
          Review this game
        </Button>
      )}
      <Button icon={RotateCcw} onClick={() => live.act(api.post("/api/play", again))}>
        {isSetUp ? "Try again" : "Rematch"}
      </Button>
    </div>
  );
}
