import { Archive } from "lucide-preact";
import { api, useLoad } from "@/api";
import { Button, Card, counted, toast } from "@/ui";
import { opponentOf } from "./useLiveGame";

/** The games that were set aside for another. */
export function Unfinished({ onBoard, onResume }: { onBoard?: number; onResume: (id: number) => unknown }) {
  const games = useLoad(() => api.get("/api/play/unfinished"), [onBoard]);

  async function putAway(id: number) {
    await api.post("/api/play/{id}/put-away", undefined, { id });
    toast("It is among your games now, with no result.");
    games.reload();
  }

  if (!games.data?.length) return null;
  return (
    <Card title="Unfinished games">
      {games.data.map((game) => (
        <div key={game.id} class="row nowrap">
          <div class="grow">
            <p class="ellipsis">Against {opponentOf(game).name}</p>
            <p class="dim small">
              {game.date} · {counted(Math.ceil(game.moves.length / 2), "move")}
            </p>
          </div>
          <Button size="small" onClick={() => onResume(game.id)}>
            Resume
          </Button>
          <Button
            size="small"
            kind="quiet"
            icon={Archive}
            label="Move it to your games"
            onClick={() => putAway(game.id)}
          />
        </div>
      ))}
    </Card>
  );
}
