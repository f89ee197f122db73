import type { ComponentChildren } from "preact";
import type { Colour } from "@/chess";
import { classes, useTitle } from "@/ui";

interface Props {
  /** The page's name, for the tab and for screen readers. */
  title: string;
  board: ComponentChildren;
  gauge?: ComponentChildren;
  /** Strips that stay with the board at every width, such as players and clocks. */
  above?: ComponentChildren;
  below?: ComponentChildren;
  /** To the right of the board, or next under it on a phone. */
  children: ComponentChildren;
  /** To the left on a wide screen, else after `children`. */
  extra?: ComponentChildren;
  /** Under the board, such as a chart. On a phone it follows `children`. */
  under?: ComponentChildren;
  class?: string;
}

/** A page around a board that is as large as the window allows. */
export function BoardLayout({ title, board, gauge, above, below, children, extra, under, class: name }: Props) {
  useTitle(title);
  return (
    <div class={classes("board-layout", !!extra && "has-extra", !!above && "has-above", name)}>
      <h1 class="visually-hidden">{title}</h1>
      <div class="layout-centre">
        <div class="layout-board">
          {above}
          <div class="with-gauge">
            {gauge}
            {board}
          </div>
          {below}
        </div>
        {under && <div class="layout-under stack">{under}</div>}
      </div>
      <div class="layout-panels">
        <div class="layout-side stack">{children}</div>
        {extra && <div class="layout-extra stack">{extra}</div>}
      </div>
    </div>
  );
}

/** White's winning chance, from 0 to 100. */
export function Gauge({ chance = 50, orientation }: { chance?: number; orientation: Colour }) {
  return (
    <div class={`gauge ${orientation}`} role="img" aria-label={`White's chances: ${Math.round(chance)}%`}>
      <div style={{ height: `${chance}%` }} />
    </div>
  );
}
