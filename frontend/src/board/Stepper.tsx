import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Repeat2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Button, useShortcuts } from "@/ui";

interface Props {
  /** A step that is left out is greyed. */
  onFirst?: () => void;
  onBack?: () => void;
  onForward?: () => void;
  onLast?: () => void;
  onFlip?: () => void;
  children?: ComponentChildren;
}

/** The buttons that step through a game, and their keys. */
export function Stepper({ onFirst, onBack, onForward, onLast, onFlip, children }: Props) {
  useShortcuts({ Home: onFirst, ArrowLeft: onBack, ArrowRight: onForward, End: onLast, f: onFlip });
  return (
    <div class="stepper">
      {onFlip && <Button kind="quiet" icon={Repeat2} label="Flip the board" onClick={onFlip} repeat />}
      <Button kind="quiet" icon={ChevronFirst} label="First move" onClick={onFirst} disabled={!onFirst} repeat />
      <Button kind="quiet" icon={ChevronLeft} label="Back" onClick={onBack} disabled={!onBack} repeat />
      <Button kind="quiet" icon={ChevronRight} label="Forward" onClick={onForward} disabled={!onForward} repeat />
      <Button kind="quiet" icon={ChevronLast} label="Last move" onClick={onLast} disabled={!onLast} repeat />
      {children}
    </div>
  );
}

/** What a Stepper does along a line, of which `at` moves are on the board. */
export function stepsAlong<T extends { line: string[]; at: number }>(shown: T, show: (shown: T) => void): Props {
  const to = (at: number) => () => show({ ...shown, at });
  const [isFirst, isLast] = [shown.at <= 0, shown.at >= shown.line.length];
  return {
    onFirst: isFirst ? undefined : to(0),
    onBack: isFirst ? undefined : to(shown.at - 1),
    onForward: isLast ? undefined : to(shown.at + 1),
    onLast: isLast ? undefined : to(shown.line.length),
  };
}
