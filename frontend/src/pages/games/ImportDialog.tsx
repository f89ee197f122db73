import { FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schema } from "@/api";
import { useMe } from "@/pages/people";
import { Button, Checkbox, Dialog, Field, FileButton, Form, Segmented, Select } from "@/ui";
import { importAccount, importFiles, importText } from "./importing";

type Site = Schema<"SiteImport">["site"];

const SOURCES = [
  ["lichess", "Lichess"],
  ["chess.com", "Chess.com"],
  ["files", "Files"],
  ["paste", "Paste"],
] as const;
const ENCODINGS = [
  ["", "Find it out"],
  ["utf-8", "Unicode (UTF-8)"],
  ["cp1252", "Western European (Windows-1252)"],
  ["cp1250", "Central European (Windows-1250)"],
  ["cp1251", "Cyrillic (Windows-1251)"],
  ["cp1253", "Greek (Windows-1253)"],
  ["cp1254", "Turkish (Windows-1254)"],
  ["cp1257", "Baltic (Windows-1257)"],
] as const;

interface Done {
  onDone: () => void;
}

export function ContactField() {
  return (
    <Field
      label="Your email (optional)"
      hint="Chess.com asks for a way to reach whoever fetches games. It is sent only there."
    >
      <input name="contact" type="email" maxLength={200} />
    </Field>
  );
}

function FromSite({ site, onDone }: Done & { site: Site }) {
  const { data: me } = useMe();
  const known = me?.accounts.find((account) => account.site === site)?.user;
  const [typed, setTyped] = useState<string>();
  const [said, setMine] = useState<boolean>();
  const [again, setAgain] = useState(false);
  const user = (typed ?? known ?? "").trim();
  const mine = said ?? (!known || known.toLowerCase() === user.toLowerCase());

  function submit({ contact, since, most }: Record<string, string>) {
    void importAccount({ site, user, contact, since: since || null, most: Number(most) || null, mine, again });
    onDone();
  }

  return (
    <Form onSubmit={submit}>
      <Field label="User name">
        <input
          required
          maxLength={100}
          autocapitalize="off"
          spellcheck={false}
          value={typed ?? known ?? ""}
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </Field>
      {site === "chess.com" && <ContactField />}
      <div class="row even nowrap">
        <Field label="Played since">
          <input name="since" type="date" />
        </Field>
        <Field label="At most">
          <input name="most" type="number" min={1} max={1e6} placeholder="All games" />
        </Field>
      </div>
      <div class="stack tight">
        <Checkbox label="This account is mine" checked={mine} onChange={setMine} />
        <Checkbox label="Fetch all again, with games that I deleted" checked={again} onChange={setAgain} />
      </div>
      <Button kind="primary" type="submit">
        Fetch games
      </Button>
      <small class="dim">The newest come first. Next time, only new games are fetched.</small>
    </Form>
  );
}

function FromFiles({ onDone }: Done) {
  const [encoding, setEncoding] = useState("");
  function take(files: File[]) {
    void importFiles(files, encoding);
    onDone();
  }
  return (
    <>
      <p class="dim">
        PGN files, plain or compressed. You can also drop them on the page. A game that is here already only gains new
        notes.
      </p>
      <Field label="Encoding" hint="Choose one if names with accents come out wrong.">
        <Select value={encoding} options={ENCODINGS} onChange={setEncoding} />
      </Field>
      <FileButton kind="primary" icon={FileUp} multiple onFiles={take}>
        Choose files
      </FileButton>
    </>
  );
}

function FromText({ onDone }: Done) {
  function take({ text = "" }: Record<string, string>) {
    void importText(text);
    onDone();
  }
  return (
    <Form onSubmit={take}>
      <textarea name="text" rows={8} required aria-label="PGN" placeholder="One game or many, in PGN" />
      <Button kind="primary" type="submit">
        Add to the library
      </Button>
    </Form>
  );
}

/** `onSource` is given null to close it. */
export function ImportDialog({ source, onSource }: { source: string; onSource: (source: string | null) => void }) {
  const shown = SOURCES.find(([each]) => each === source)?.[0] ?? "lichess";
  const close = () => onSource(null);
  return (
    <Dialog title="Import games" onClose={close}>
      <Segmented label="From" value={shown} options={SOURCES} onChange={onSource} />
      {shown === "files" ? (
        <FromFiles onDone={close} />
      ) : shown === "paste" ? (
        <FromText onDone={close} />
      ) : (
        <FromSite key={shown} site={shown} onDone={close} />
      )}
    </Dialog>
  );
}
