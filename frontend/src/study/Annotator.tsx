import { ArrowUp, ArrowUpToLine, Check, Eraser, Redo2, Trash2, Undo2 } from "lucide-preact";
import { useRef } from "preact/hooks";
import { moveNumber } from "@/chess";
import { Button, capitalised, confirm, Notice, navigate, useShortcuts } from "@/ui";
import { goToPlace, placeOf } from "./address";
import { type Glyph, hasGlyph, MOVE_GLYPHS, POSITION_GLYPHS, REMARK_GLYPHS } from "./glyphs";
import { shapesIn, withWords, wordsIn } from "./notes";
import { draftAddress } from "./opening";
import type { Saver } from "./Saver";
import { Study } from "./Study";
import { branches } from "./tree";

function copyOf(study: Study): Study {
  const copy = new Study(study.data());
  goToPlace(copy, placeOf(study));
  copy.orientation.value = study.orientation.value;
  return copy;
}

async function makeMainLine(study: Study) {
  if (!study.locked) return study.makeMainLine();
  const text = "A game that was played keeps its moves. You can go on in a copy, where this is the main line.";
  if (!(await confirm({ title: "Go on in a copy?", text, yes: "Make a copy" }))) return;
  const copy = copyOf(study);
  copy.makeMainLine();
  navigate(await draftAddress(copy));
}

/** Undo and redo, and what can be done to the present variation. */
export function EditBar({ study }: { study: Study }) {
  const [undo, redo, remove] = [() => study.undo(), () => study.redo(), () => study.delete()];
  useShortcuts({ "Ctrl+z": undo, "Ctrl+Shift+z": redo, "Ctrl+y": redo, Delete: remove });
  const hasShapes = shapesIn(study.node.comments).length > 0;
  return (
    <div class="edit-bar">
      <Button kind="quiet" icon={Undo2} label="Undo" disabled={!study.canUndo} onClick={undo} repeat />
      <Button kind="quiet" icon={Redo2} label="Redo" disabled={!study.canRedo} onClick={redo} repeat />
      <Button
        kind="quiet"
        icon={ArrowUp}
        label="Promote the variation"
        disabled={!study.canPromote}
        onClick={() => study.promote()}
      />
      <Button
        kind="quiet"
        icon={ArrowUpToLine}
        label="Make main line"
        disabled={!study.branch}
        onClick={() => makeMainLine(study)}
      />
      <Button
        kind="quiet"
        icon={Eraser}
        label="Erase arrows and circles"
        disabled={!hasShapes}
        onClick={() => study.setShapes([])}
      />
      <Button kind="quiet" icon={Trash2} label="Delete from here" disabled={!study.canDelete} onClick={remove} />
    </div>
  );
}

function Comment({ study, field, label }: { study: Study; field: "comments" | "starting"; label: string }) {
  // What is stored is tidied, so the box keeps what was typed for as long as the two say the same.
  const typed = useRef("");
  const stored = wordsIn(study.node[field]);
  if (wordsIn(withWords([], typed.current)) !== stored) typed.current = stored;
  return (
    <textarea
      rows={field === "starting" ? 1 : 2}
      aria-label={label}
      placeholder={label}
      value={typed.current}
      onKeyDown={(event) => event.key === "Escape" && event.currentTarget.blur()}
      onBlur={() => {
        typed.current = stored;
      }}
      onInput={({ currentTarget }) => {
        typed.current = currentTarget.value;
        study.setComment(currentTarget.value, field);
      }}
    />
  );
}

function Glyphs({ study, glyphs }: { study: Study; glyphs: Glyph[] }) {
  const { nags, parent } = study.node;
  return (
    <div class="glyph-row">
      {glyphs.map(({ nag, sign, name }) => (
        <Button
          key={nag}
          size="small"
          label={name}
          pressed={hasGlyph(nags, nag)}
          disabled={!parent}
          onClick={() => study.toggleGlyph(nag)}
        >
          {sign}
        </Button>
      ))}
    </div>
  );
}

/** The comments and glyphs of the present move. */
export function Annotator({ study }: { study: Study }) {
  const { node } = study;
  const move = `${moveNumber(node.ply - 1)} ${node.san}`;
  const hasStart = (branches(node) && !study.aside) || node.starting.length > 0;
  return (
    <div class="annotator">
      {hasStart && <Comment study={study} field="starting" label={`Words before ${move}`} />}
      <Comment
        key="after"
        study={study}
        field="comments"
        label={node.parent ? `Comment on ${move}` : "Comment before the first move"}
      />
      <Glyphs study={study} glyphs={MOVE_GLYPHS} />
      <Glyphs study={study} glyphs={POSITION_GLYPHS} />
      <Glyphs study={study} glyphs={REMARK_GLYPHS} />
    </div>
  );
}

/** A word on whether the edits are stored. */
export function SaveState({ saver }: { saver: Saver }) {
  const state = saver.state.value;
  if (saver.study.edits.value === 0) return null;
  return (
    <small class={typeof state === "string" ? "save-state dim" : "save-state bad"}>
      {state === "saved" && <Check aria-hidden="true" />}
      {state === "saved" ? "Saved" : state === "saving" ? "Saving…" : "Not saved yet"}
    </small>
  );
}

/** What to do when the server refuses a save, as when another tab has changed the game. */
export function SaveTrouble({ saver }: { saver: Saver }) {
  const state = saver.state.value;
  if (typeof state === "string" || state.status === 0) return null;

  async function keepCopy() {
    const address = await draftAddress(saver.study);
    saver.abandon();
    navigate(address);
  }

  function discard() {
    saver.abandon();
    location.reload();
  }

  return (
    <Notice tone="bad" class="stack">
      <p>
        <strong>Your last changes are not saved.</strong>{" "}
        {state.status === 409 ? "This game was changed in another tab." : `${capitalised(state.message)}.`}
      </p>
      <div class="row">
        <Button size="small" kind="primary" onClick={keepCopy}>
          Keep mine as a copy
        </Button>
        <Button size="small" onClick={discard}>
          Drop mine and reload
        </Button>
      </div>
    </Notice>
  );
}
