import type { ComponentType } from "preact";
import { Link, useLocation } from "wouter-preact";
import type { Colour } from "@/chess";
import { addressOf, Segmented, useQuery } from "@/ui";
import { Check } from "./Check";
import { Explorer } from "./Explorer";
import { Practise } from "./Practise";
import { Prepare } from "./Prepare";
import { Repertoire } from "./Repertoire";
import { COLOURS } from "./terms";
import "./openings.css";

type Tab = [path: string, name: string, page: ComponentType<{ colour: Colour }>];

const EXPLORER: Tab = ["/openings", "Explorer", Explorer];
const TABS: Tab[] = [
  EXPLORER,
  ["/openings/repertoire", "Repertoire", Repertoire],
  ["/openings/practise", "Practise", Practise],
  ["/openings/check", "Check", Check],
  ["/openings/prepare", "Prepare", Prepare],
];

/** On every tab, `colour` is the user's own. */
export function OpeningsPage() {
  const [location] = useLocation();
  const [query, setQuery] = useQuery();
  const colour = query.colour === "black" ? "black" : "white";
  const [current, , Shown] = TABS.find(([path]) => path === location) ?? EXPLORER;
  return (
    <div class="openings stack">
      <div class="openings-bar no-print">
        <nav aria-label="Openings">
          {TABS.map(([path, name]) => (
            <Link
              key={path}
              href={addressOf(path, { colour, moves: query.moves, fen: query.fen })}
              aria-current={path === current ? "page" : undefined}
            >
              {name}
            </Link>
          ))}
        </nav>
        <Segmented
          label="Your colour"
          value={colour}
          options={COLOURS}
          onChange={(chosen) => setQuery({ colour: chosen, moves: null, fen: null })}
        />
      </div>
      <Shown key={colour} colour={colour} />
    </div>
  );
}
