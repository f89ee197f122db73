// The server keeps the game and its clocks. Every tab hears of each change, and shows the same game.
import { useRef, useState } from "preact/hooks";
import { type Schema, useSocket } from "@/api";

export type Game = Schema<"GameInPlay">;
export type Terms = Game["terms"];

export interface LiveGame {
  /** Undefined until the server has answered, and null if no game is on the board. */
  game: Game | null | undefined;
  /** When its clocks were read, by `performance.now`. */
  heard: number;
  isConnected: boolean;
  /** Why the server cannot tell what is on the board. */
  error: string | null;
  /** Show the game that a request answers with. */
  act: (request: Promise<Game>) => Promise<void>;
}

export function useLiveGame(): LiveGame {
  const [shown, setShown] = useState<{ game?: Game | null; heard: number }>({ heard: 0 });
  const [error, setError] = useState<string | null>(null);
  const step = useRef(-1);

  function show(game: Game | null) {
    if (game && game.step < step.current) return; // overtaken on its way here
    step.current = game?.step ?? -1;
    setShown({ game, heard: performance.now() });
  }

  const { open } = useSocket<Schema<"OnTheBoard">>("/api/play/live", {
    onOpen() {
      step.current = -1;
    },
    onMessage(message) {
      setError(message.error);
      show(message.game);
    },
  });

  return {
    game: shown.game,
    heard: shown.heard,
    isConnected: open,
    error,
    act: async (request) => show(await request),
  };
}

export function opponentOf(game: Game): Schema<"Seat"> {
  return game.user === "white" ? game.black : game.white;
}

/** Plies, without those that the game began with. */
export function pliesPlayed(game: Game): number {
  return game.moves.length - game.terms.moves.length;
}
