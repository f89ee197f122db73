import { Compass, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useErrorBoundary, useLayoutEffect } from "preact/hooks";
import { Route, Switch, useLocation } from "wouter-preact";
import { JobsBar } from "@/pages/jobs/JobsBar";
import { Button, Confirmation, Empty, Page, Toast } from "@/ui";
import { Header } from "./Header";
import { PAGES } from "./pages";
import { ServerState } from "./ServerState";

function Guarded({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((caught) => console.error(caught));
  if (!error) return children;
  return (
    <Page title="Something went wrong" narrow>
      <Empty icon={TriangleAlert} title="This page could not be shown">
        <p>{String(error)}</p>
        <Button onClick={() => location.reload()}>Reload</Button>
      </Empty>
    </Page>
  );
}

function NotFound() {
  return (
    <Page title="Not found" narrow>
      <Empty icon={Compass} title="There is no page at this address">
        <Button href="/">Go to the start</Button>
      </Empty>
    </Page>
  );
}

export function App() {
  const [path] = useLocation();
  const section = `/${path.split("/")[1]}`;
  useLayoutEffect(() => scrollTo(0, 0), [section]);
  return (
    <>
      <Header section={section} />
      <ServerState />
      <main>
        <Guarded key={section}>
          <Switch>
            {PAGES.map(([pattern, Shown]) => (
              <Route key={pattern} path={pattern}>
                <Shown />
              </Route>
            ))}
            <Route component={NotFound} />
          </Switch>
        </Guarded>
      </main>
      <JobsBar />
      <Confirmation />
      <Toast />
    </>
  );
}
