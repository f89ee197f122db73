import { Chessground } from "@lichess-org/chessground";
import type { Api } from "@lichess-org/chessground/api";
import type { Config } from "@lichess-org/chessground/config";
import { useLayoutEffect, useRef } from "preact/hooks";

/** A chessground in `element`, for as long as the component lives. `config` is read once. */
export function useGround(config: Config) {
  const element = useRef<HTMLDivElement>(null);
  const ground = useRef<Api | undefined>(undefined);

  useLayoutEffect(() => {
    if (!element.current) return;
    const enabled = !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const api = Chessground(element.current, {
      animation: { enabled, duration: 160 },
      ranksPosition: "left",
      autoCastle: false,
      disableContextMenu: true,
      ...config,
    });
    // Chessground keeps the board's place on the screen, which any change of layout may move.
    for (const type of ["mousedown", "touchstart"]) {
      element.current.addEventListener(type, () => api.state.dom.bounds.clear(), { capture: true, passive: true });
    }
    ground.current = api;
    return () => api.destroy();
  }, []);

  return { element, ground };
}
