import { useEffect, useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { importText } from "@/pages/games/importing";
import { addressOf, attempt, Button, capitalised, counted, Dialog, Form, Notice, navigate } from "@/ui";

/** Text that is pasted on the page, outside its boxes. */
export function usePasting(onText: (text: string) => void): void {
  useEffect(() => {
    function listen({ target, clipboardData }: ClipboardEvent) {
      const text = clipboardData?.getData("text");
      if (text?.trim() && !(target as Element).closest?.("input, textarea, dialog")) onText(text);
    }
    addEventListener("paste", listen);
    return () => removeEventListener("paste", listen);
  }, []);
}

/** What is pasted becomes a new draft. If it holds several games, or a bad one, the user is told and chooses. */
export function PasteDialog({ text: given, onClose }: { text: string; onClose: () => void }) {
  const [text, setText] = useState(given);
  const [found, setFound] = useState<Schema<"Pasted">>();
  const [error, setError] = useState<string>();

  async function show({ tree }: Schema<"Pasted">) {
    const { name } = await api.post("/api/drafts", { tree });
    onClose();
    navigate(addressOf("/analyse", { draft: name }));
  }

  async function read() {
    try {
      const pasted = await api.post("/api/parse", { text });
      if (pasted.games > 1 || pasted.faults.length) setFound(pasted);
      else await show(pasted);
    } catch (refusal) {
      setError((refusal as Error).message);
    }
  }

  function importAll() {
    navigate("/games");
    void importText(text);
  }

  useEffect(() => void (given && attempt(read)), []);

  if (found) {
    return (
      <Dialog
        title={found.games > 1 ? `That is ${counted(found.games, "game")}` : "Only one game could be read"}
        onClose={onClose}
      >
        {found.faults.map((fault) => (
          <Notice key={fault} tone="warn">
            {capitalised(fault)}
          </Notice>
        ))}
        <p>Which should go on the board?</p>
        <ul class="analyse-list">
          {found.titles.map((title, index) => (
            <li key={index}>
              <Button kind="quiet" onClick={async () => show(await api.post("/api/parse", { text, index }))}>
                {title}
              </Button>
            </li>
          ))}
        </ul>
        <Button onClick={importAll}>Import all into Games</Button>
      </Dialog>
    );
  }
  return (
    <Dialog title="Paste a FEN or PGN" onClose={onClose}>
      <Form onSubmit={read}>
        <textarea
          rows={8}
          required
          aria-label="FEN or PGN"
          spellcheck={false}
          value={text}
          onInput={({ currentTarget }) => setText(currentTarget.value)}
        />
        {error && <Notice tone="bad">{capitalised(error)}</Notice>}
        <Button kind="primary" type="submit">
          Load
        </Button>
        <small class="dim">What is on the board now stays among the drafts.</small>
      </Form>
    </Dialog>
  );
}
