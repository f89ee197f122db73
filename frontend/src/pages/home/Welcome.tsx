import { Download, type LucideIcon, MessageSquareText, Swords } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import type { Person } from "@/pages/people";
import { changesIn, type Details, DetailsFields, detailsOf } from "@/pages/people/DetailsFields";
import { Button, Card, navigate, useAction, useTitle } from "@/ui";
import "./welcome.css";

interface Way {
  icon: LucideIcon;
  title: string;
  text: string;
  address: (details: Details) => string | Promise<string>;
}

/** Where somebody with a rating from there most likely has their games. */
const IMPORTS = { "lichess.org": "lichess", "chess.com": "chess.com", fide: "files" };

const WAYS: Way[] = [
  {
    icon: Download,
    title: "Import your games",
    text: "From Lichess, Chess.com or a PGN file. See where you lose points, and practise it.",
    address: ({ pool }) => `/games?import=${IMPORTS[pool]}`,
  },
  {
    icon: Swords,
    title: "Play a game",
    text: "Against an opponent who plays like a person of your rating, with a coach if you like.",
    address: () => "/play/new",
  },
  {
    icon: MessageSquareText,
    title: "See a sample review",
    text: "A famous short game, with each mistake explained on the board.",
    address: async () => `/review/${(await api.post("/api/reviews/sample")).game}`,
  },
];

export function Welcome({ person, onDone }: { person: Person | null; onDone: () => void }) {
  useTitle("Welcome");
  const [details, setDetails] = useState(detailsOf(person));
  const [run, busy] = useAction();
  const form = useRef<HTMLFormElement>(null);
  const known = useLoad(() => api.get("/api/people"));

  /** Whichever way is taken, what was typed is kept. */
  function leaveFor(address: Way["address"]) {
    return run(async () => {
      if (!form.current?.reportValidity()) return;
      await api.put("/api/me", changesIn(details, person));
      navigate(await address(details));
      onDone();
    });
  }

  return (
    <div class="page welcome stack loose">
      <div class="welcome-head stack">
        <h1>Learn from your own games</h1>
        <p>
          Kibitz is a chess coach and sparring partner. It explains your mistakes in a player's words, turns them into
          exercises, and plays like a person of any rating. It works offline, and your games stay on this computer.
        </p>
      </div>
      <Card title="Who are you?">
        <form ref={form}>
          <DetailsFields
            value={details}
            onChange={setDetails}
            nameLabel="Your name"
            nameHint="As it stands in your games, or your user name."
            ratingHint="A guess will do."
            known={known.data?.filter((each) => !each.is_user).map(({ name }) => name)}
          />
        </form>
      </Card>
      <div class="welcome-ways" aria-busy={busy}>
        {WAYS.map(({ icon: Icon, title, text, address }) => (
          <button key={title} type="button" class="card" onClick={() => leaveFor(address)}>
            <Icon aria-hidden="true" />
            <strong>{title}</strong>
            <span class="dim">{text}</span>
          </button>
        ))}
      </div>
      <div class="row centred">
        <Button kind="quiet" onClick={() => leaveFor(() => "/practice/puzzles")}>
          Or solve a puzzle at your level →
        </Button>
      </div>
    </div>
  );
}
