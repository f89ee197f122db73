// The positions behind one count of the report.
import { ArrowLeft, CircleCheck, SearchX, Target } from "lucide-preact";
import { api, useLoad } from "@/api";
import { Solver } from "@/pages/practice/Solver";
import { addressOf, Button, Card, capitalised, counted, Empty, Loaded, Page, useQuery } from "@/ui";
import { useScope } from "./Filters";
import { type By, SpotDiagram, SpotWords, useDrillAddress, useSpotsAddress } from "./parts";

const ON_A_PAGE = 12;
const TITLES: Record<By, (name: string) => string> = {
  all: () => "All mistakes",
  theme: (name) => name,
  phase: (name) => `Mistakes in the ${name}`,
  opening: (name) => `Mistakes in the ${name}`,
  clock: (name) => `Mistakes with ${name} left`,
  pace: (name) => `Mistakes in ${name}`,
  slipped: () => "Won positions that slipped away",
  saved: () => "Lost positions that were saved",
};

/** The count that the address asks for. */
function useCount() {
  const [query] = useQuery();
  const by = query.by && Object.hasOwn(TITLES, query.by) ? (query.by as By) : "all";
  const name = query.name ?? "";
  return { by, name, title: capitalised(TITLES[by](name)) };
}

function BackToReport() {
  return (
    <Button icon={ArrowLeft} href={addressOf("/report", useScope().scope)}>
      Back to the report
    </Button>
  );
}

export function Drill() {
  const { scope, key } = useScope();
  const { by, name, title } = useCount();
  const next = useLoad(() => api.get("/api/reports/drill", { ...scope, by, name }), [key, by, name]);
  const positions = useSpotsAddress(by, name);
  return (
    <Loaded load={next}>
      {(task) =>
        task ? (
          <Solver page={title} task={task} onNext={next.reload}>
            <BackToReport />
          </Solver>
        ) : (
          <Page title={title} actions={<BackToReport />} narrow>
            <Empty icon={CircleCheck} title="None of these is due">
              <p>
                Those that you have tried come back when it is time. A mistake with no clear answer makes no exercise.
              </p>
              <Button href={positions}>See the positions</Button>
            </Empty>
          </Page>
        )
      }
    </Loaded>
  );
}

export function Positions() {
  const [query, setQuery] = useQuery();
  const { scope, key } = useScope();
  const { by, name, title } = useCount();
  const drill = useDrillAddress(by, name);
  const page = Math.max(1, Math.floor(Number(query.page)) || 1);
  const load = useLoad(
    () => api.get("/api/reports/positions", { ...scope, by, name, limit: ON_A_PAGE, offset: (page - 1) * ON_A_PAGE }),
    [key, by, name, page],
  );
  const pages = Math.ceil((load.data?.total ?? 0) / ON_A_PAGE);

  function turnTo(page: number) {
    setQuery({ page });
    scrollTo(0, 0);
  }

  return (
    <Page
      title={title}
      subtitle={load.data && `${counted(load.data.total, "position")}, newest first`}
      actions={
        <>
          <BackToReport />
          {by !== "saved" && !!load.data?.total && (
            <Button kind="primary" icon={Target} href={drill}>
              Practise these
            </Button>
          )}
        </>
      }
    >
      <Loaded load={load}>
        {({ spots }) => (
          <>
            {spots.length === 0 && <Empty icon={SearchX} title="There is no such position" />}
            <div class="spots">
              {spots.map((spot) => (
                <Card key={`${spot.game} ${spot.ply}`}>
                  <SpotDiagram spot={spot} />
                  <SpotWords spot={spot} />
                </Card>
              ))}
            </div>
          </>
        )}
      </Loaded>
      {pages > 1 && (
        <div class="row centred">
          <Button disabled={page <= 1} onClick={() => turnTo(Math.min(page - 1, pages))}>
            Newer
          </Button>
          <span class="dim">
            Page {page} of {pages}
          </span>
          <Button disabled={page >= pages} onClick={() => turnTo(page + 1)}>
            Older
          </Button>
        </div>
      )}
    </Page>
  );
}
