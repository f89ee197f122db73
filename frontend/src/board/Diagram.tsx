import { useLayoutEffect } from "preact/hooks";
import { type Colour, type Shape, turnOf } from "@/chess";
import { useGround } from "./useGround";

interface Props {
  fen: string;
  orientation?: Colour;
  shapes?: Shape[];
}

/** A position to look at, as wide as its parent. */
export function Diagram({ fen, orientation = "white", shapes = [] }: Props) {
  const config = { fen, orientation, drawable: { enabled: false, autoShapes: shapes } };
  const { element, ground } = useGround({ ...config, viewOnly: true, coordinates: false, disableContextMenu: false });
  useLayoutEffect(() => ground.current?.set(config), [JSON.stringify(config)]);
  return (
    <div class="board diagram">
      <div ref={element} role="img" aria-label={`Diagram, ${turnOf(fen)} to move`} />
    </div>
  );
}
