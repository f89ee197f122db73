import {
  BookmarkPlus,
  ClipboardPaste,
  Copy,
  Download,
  FilePlus,
  GraduationCap,
  History,
  Pencil,
  Search,
  SquarePen,
  Swords,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "@/api";
import { endingOf, NULL_MOVE, START } from "@/chess";
import { AddToSet } from "@/pages/practice/AddToSet";
import { lineFrom, placeOf, SaveState, type Study } from "@/study";
import { addressOf, Button, Card, download, navigate, toast } from "@/ui";
import { DetailsDialog, knownTag } from "./DetailsDialog";
import { DraftsDialog } from "./DraftsDialog";
import { PasteDialog, usePasting } from "./PasteDialog";
import { type Analysis, keep } from "./sources";

export function titleOf({ tags }: Study): string {
  const [white, black] = [knownTag(tags.White), knownTag(tags.Black)];
  return white || black ? `${white || "?"} – ${black || "?"}` : knownTag(tags.Event);
}

/** What the board holds, and all that can be done with it. */
export function Tools({ analysis, opening }: { analysis: Analysis; opening?: string | null }) {
  const { study, saver, row } = analysis;
  const [dialog, setDialog] = useState<"paste" | "drafts" | "details" | "keep">();
  const [pasted, setPasted] = useState("");
  const close = () => setDialog(undefined);
  const { fen } = study.node;
  const here = { fen, chess960: study.chess960 ? 1 : null, side: study.orientation.value };
  const hasMoves = study.mainLine.length > 1;
  const { fen: start, moves } = study.position();
  const history = moves.includes(NULL_MOVE) ? here : { ...here, fen: start, moves: String(moves) };

  function paste(text: string) {
    setPasted(text);
    setDialog("paste");
  }
  usePasting(paste);

  async function review() {
    navigate(addressOf("/review/{id}", { id: await keep(analysis), side: study.orientation.value }));
  }

  async function keepInLibrary() {
    const id = await keep(analysis);
    toast("Kept in Games. What you add from now on is saved there.");
    navigate(addressOf("/analyse/{id}", { id, ...placeOf(study), side: study.orientation.value }), { replace: true });
  }

  async function exportPgn() {
    const { pgn } = await api.post("/api/export", study.data());
    download(`${titleOf(study).slice(0, 80) || "analysis"}.pgn`, pgn);
  }

  async function copyFen() {
    await navigator.clipboard.writeText(fen);
    toast("The position is copied.");
  }

  return (
    <Card class="analyse-tools">
      <div>
        <div class="row nowrap tight">
          <h2 class="ellipsis">{titleOf(study) || "Analysis"}</h2>
          <Button
            kind="quiet"
            size="small"
            icon={Pencil}
            label="Edit the details"
            onClick={() => setDialog("details")}
          />
          <span class="grow" />
          <SaveState saver={saver} />
          <Button kind="quiet" size="small" icon={Copy} label="Copy the FEN" onClick={copyFen} />
        </div>
        <div class="row nowrap tight">
          <p class="dim small ellipsis grow" title={opening ?? undefined}>
            {opening ?? (study.root.fen === START ? "From the start" : "From a position")}
          </p>
        </div>
      </div>
      <div class="analyse-buttons">
        <Button
          kind="quiet"
          icon={FilePlus}
          href="/analyse?fen=start"
          title="A fresh board. This one stays among the drafts."
        >
          New
        </Button>
        <Button kind="quiet" icon={ClipboardPaste} title="Paste a FEN or PGN" onClick={() => paste("")}>
          Paste
        </Button>
        <Button kind="quiet" icon={SquarePen} href={addressOf("/setup", here)}>
          Set up
        </Button>
        <Button kind="quiet" icon={History} onClick={() => setDialog("drafts")}>
          Drafts
        </Button>
        <Button kind="quiet" icon={Download} title="Save as PGN, with all notes" onClick={exportPgn}>
          Export
        </Button>
        <Button
          kind="quiet"
          icon={GraduationCap}
          disabled={!hasMoves}
          title="Have the coach review the main line"
          onClick={review}
        >
          Review
        </Button>
        <Button
          kind="quiet"
          icon={BookmarkPlus}
          disabled={!!row || (!hasMoves && study.root.fen === START)}
          title="Keep it in Games"
          onClick={() => setDialog("keep")}
        >
          {row ? "In Games" : "Keep"}
        </Button>
        <Button
          kind="quiet"
          icon={Swords}
          disabled={!!endingOf(fen)}
          href={addressOf("/play", { ...history, side: null })}
        >
          Play on
        </Button>
        <Button
          kind="quiet"
          icon={Search}
          title="Find the games that reached this position"
          href={addressOf("/games", { fen })}
        >
          Games
        </Button>
        <AddToSet
          {...study.position()}
          line={lineFrom(study.node)
            .slice(1)
            .map(({ uci }) => uci)}
        />
      </div>
      {dialog === "paste" && <PasteDialog text={pasted} onClose={close} />}
      {dialog === "drafts" && <DraftsDialog current={saver.place.value.key} onClose={close} />}
      {dialog === "details" && <DetailsDialog analysis={analysis} onClose={close} />}
      {dialog === "keep" && <DetailsDialog analysis={analysis} onClose={close} onKeep={keepInLibrary} />}
    </Card>
  );
}
