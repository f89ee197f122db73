import { Archive, ChevronLeft, ChevronRight, Download, Library, SearchX, Upload } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { unfinished } from "@/pages/jobs/watching";
import { IsThatYou } from "@/pages/people";
import { Button, Card, counted, Empty, Loaded, navigate, Page, useQuery } from "@/ui";
import { BackupDialog } from "./BackupDialog";
import { Filters, searchIn } from "./Filters";
import { GameTable } from "./GameTable";
import { ImportDialog } from "./ImportDialog";
import { ImportReports, importFiles } from "./importing";
import "./games.css";

export function GamesPage() {
  const [query, setQuery] = useQuery();
  const [isBackingUp, setBackingUp] = useState(false);
  const search = searchIn(query);
  const isFiltered = Object.values(search).some((value) => value !== undefined);
  const page = Math.max(1, Math.floor(Number(query.page)) || 1);
  // Imports and reviews change the list as they end, whoever began them.
  const found = useLoad(
    () => api.get("/api/games", { ...search, page }),
    [JSON.stringify(search), page, unfinished.value.length],
  );
  const { data } = found;

  useEffect(() => {
    if (data && !found.loading && data.page !== page)
      setQuery({ page: data.page > 1 ? data.page : null }, { replace: true });
  }, [data]);

  function turnTo(wanted: number) {
    setQuery({ page: wanted > 1 ? wanted : null });
    scrollTo(0, 0);
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    void importFiles([...(event.dataTransfer?.files ?? [])]);
  }

  const importButton = (
    <Button kind="primary" icon={Upload} onClick={() => setQuery({ import: "files" }, { replace: true })}>
      Import
    </Button>
  );
  const actions = (
    <>
      {importButton}
      <Button
        icon={Download}
        href={api.address("/api/games.pgn", search)}
        disabled={!data?.total}
        title="Save the games that are listed as PGN"
      >
        Export
      </Button>
      <Button icon={Archive} onClick={() => setBackingUp(true)}>
        Backup
      </Button>
    </>
  );

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: dropping files is a shortcut for the Import button
    <div class="games-drop" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
      <Page title="Games" actions={actions}>
        <ImportReports />
        <IsThatYou onYes={found.reload} />
        <Filters />
        <Loaded load={found}>
          {({ total, games, page: shown, pages }) => (
            <Card flush>
              {total > 0 ? (
                <>
                  <GameTable games={games} onDeleted={found.reload} />
                  <div class="games-foot row">
                    <span class="dim grow" role="status">
                      {counted(total, "game")}
                      {pages > 1 && ` · page ${shown} of ${pages.toLocaleString("en")}`}
                    </span>
                    {pages > 1 && (
                      <>
                        <Button
                          icon={ChevronLeft}
                          label="Newer"
                          disabled={shown === 1}
                          onClick={() => turnTo(shown - 1)}
                          repeat
                        />
                        <Button
                          icon={ChevronRight}
                          label="Older"
                          disabled={shown === pages}
                          onClick={() => turnTo(shown + 1)}
                          repeat
                        />
                      </>
                    )}
                  </div>
                </>
              ) : isFiltered ? (
                <Empty icon={SearchX} title="No game matches">
                  <Button onClick={() => navigate("/games")}>Show all games</Button>
                </Empty>
              ) : (
                <Empty icon={Library} title="There are no games yet">
                  <p>Fetch yours from Lichess or Chess.com, drop PGN files here, or play one.</p>
                  <div class="row centred">
                    <Button kind="primary" onClick={() => setQuery({ import: "lichess" }, { replace: true })}>
                      Import your games
                    </Button>
                    <Button href="/play">Play a game</Button>
                  </div>
                </Empty>
              )}
            </Card>
          )}
        </Loaded>
      </Page>
      {query.import && (
        <ImportDialog source={query.import} onSource={(source) => setQuery({ import: source }, { replace: true })} />
      )}
      {isBackingUp && <BackupDialog onClose={() => setBackingUp(false)} onRestored={found.reload} />}
    </div>
  );
}
