import { Trash2 } from "lucide-preact";
import { Link } from "wouter-preact";
import { api, type Schema, useLoad } from "@/api";
import { addressOf, Button, confirm, counted, Dialog, Loaded, navigate } from "@/ui";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

export function DraftsDialog({ current, onClose }: { current: string; onClose: () => void }) {
  const drafts = useLoad(() => api.get("/api/drafts"));

  async function remove({ name, title }: Schema<"DraftRow">) {
    if (!(await confirm({ title: "Delete this draft?", text: title, yes: "Delete", danger: true }))) return;
    await api.delete("/api/drafts/{name}", { name });
    if (name === current) navigate("/analyse?fen=start", { replace: true });
    else drafts.reload();
  }

  return (
    <Dialog title="Drafts" onClose={onClose}>
      <p class="dim">
        Every board that you have worked on is saved here, the last 100 of them. Keep one to have it in Games for good.
      </p>
      <Loaded load={drafts}>
        {(rows) => (
          <ul class="analyse-list">
            {rows.map((row) => (
              <li key={row.name}>
                <Link
                  href={addressOf("/analyse", { draft: row.name })}
                  aria-current={row.name === current}
                  onClick={onClose}
                >
                  <span class="ellipsis">{row.title}</span>
                  <small class="dim">
                    {counted(row.moves, "move")} · {WHEN.format(1000 * row.updated)}
                  </small>
                </Link>
                <Button
                  kind="quiet"
                  size="small"
                  icon={Trash2}
                  label={`Delete ${row.title}`}
                  onClick={() => remove(row)}
                />
              </li>
            ))}
            {rows.length === 0 && <li>There are none yet.</li>}
          </ul>
        )}
      </Loaded>
    </Dialog>
  );
}
