import { Fragment } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Played, plyOf } from "@/chess";

interface Props {
  start: string;
  line: Played[];
  /** How many of its moves are on the board. */
  shown: number;
  onShow: (plies: number) => void;
}

export function Scoresheet({ start, line, shown, onShow }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const first = plyOf(start);

  // Not scrollIntoView, which would also scroll the board off a phone's screen.
  useLayoutEffect(() => {
    const current = box.current?.querySelector<HTMLElement>('[aria-current="true"]');
    box.current?.scrollTo(0, current ? current.offsetTop - box.current.clientHeight / 2 : 0);
  }, [shown, line.length]);

  return (
    <div ref={box} class="scoresheet">
      {line.map(({ san, fen }, index) => {
        const isWhites = (first + index) % 2 === 0;
        return (
          <Fragment key={fen}>
            {(isWhites || index === 0) && <span>{Math.floor((first + index) / 2) + 1}</span>}
            <button
              type="button"
              class={isWhites ? "white" : "black"}
              aria-current={index + 1 === shown}
              onClick={() => onShow(index + 1)}
            >
              {san}
            </button>
          </Fragment>
        );
      })}
    </div>
  );
}
