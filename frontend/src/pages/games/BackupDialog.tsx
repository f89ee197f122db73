import { Download, FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, type Schema } from "@/api";
import { changePeople } from "@/pages/people/people";
import { Button, confirm, Dialog, FileButton, Notice } from "@/ui";

export function BackupDialog({ onClose, onRestored }: { onClose: () => void; onRestored: () => void }) {
  const [restored, setRestored] = useState<Schema<"Restored">>();

  async function restore([file]: File[]) {
    const text = `All that is stored now gives way to ${file?.name}. A copy of it is kept in Kibitz's data folder.`;
    if (!file || !(await confirm({ title: "Replace your library?", text, yes: "Restore", danger: true }))) return;
    setRestored(await changePeople(api.upload("/api/restore", file)));
    onRestored();
  }

  return (
    <Dialog title="Backup" onClose={onClose}>
      <p>One file holds all your games, notes, reviews, repertoires, exercises and profiles.</p>
      <Button kind="primary" icon={Download} href={api.address("/api/backup")}>
        Save a backup
      </Button>
      <FileButton icon={FileUp} onFiles={restore}>
        Restore from a backup
      </FileButton>
      {restored && (
        <Notice tone="good">
          Restored {restored.summary}.{restored.replaced && ` What was here before is in ${restored.replaced}.`}
        </Notice>
      )}
    </Dialog>
  );
}
