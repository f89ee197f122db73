import { Link, Redirect, Route, Switch, useLocation } from "wouter-preact";
import { Ending, Endings, SpoiltGame } from "./Endings";
import { Mistakes } from "./Mistakes";
import { OneSet, SolveSet } from "./OneSet";
import { Puzzles } from "./Puzzles";
import { Sets } from "./Sets";
import { Sitting } from "./Sitting";
import "./practice.css";

const TABS = [
  ["today", "Today"],
  ["puzzles", "Puzzles"],
  ["mistakes", "Mistakes"],
  ["endings", "Endings"],
  ["sets", "Sets"],
] as const;

export function PracticePage() {
  const [location] = useLocation();
  const part = location.split("/")[2];
  return (
    <div class="stack">
      <nav class="practice-tabs no-print" aria-label="Practice">
        {TABS.map(([path, name]) => (
          <Link
            key={path}
            href={`/practice/${path}`}
            aria-current={path === (part === "spoilt" ? "endings" : part) ? "page" : undefined}
          >
            {name}
          </Link>
        ))}
      </nav>
      <Switch>
        <Route path="/practice/today" component={Sitting} />
        <Route path="/practice/puzzles" component={Puzzles} />
        <Route path="/practice/mistakes" component={Mistakes} />
        <Route path="/practice/endings" component={Endings} />
        <Route path="/practice/endings/:key" component={Ending} />
        <Route path="/practice/spoilt/:card" component={SpoiltGame} />
        <Route path="/practice/sets" component={Sets} />
        <Route path="/practice/sets/:id" component={OneSet} />
        <Route path="/practice/sets/:id/solve" component={SolveSet} />
        <Redirect to="/practice/puzzles" replace />
      </Switch>
    </div>
  );
}
