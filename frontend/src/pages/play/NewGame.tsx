import { useEffect, useState } from "preact/hooks";
import { api, useLoad } from "@/api";
import { Board, BoardLayout } from "@/board";
import { isLegalFen, playLine, START, turnOf } from "@/chess";
import { JobProgress, useJob } from "@/pages/jobs";
import { makeProfile, type Person } from "@/pages/people";
import { attempt, Button, Card, classes, confirm, Loaded, navigate, Page, type Query, useStored } from "@/ui";
import { TermsForm } from "./TermsForm";
import { firstTerms, type Habits, habitsOf, type Offered, SPARRING_PARTNER } from "./terms";
import { Unfinished } from "./Unfinished";
import { type Game, type LiveGame, opponentOf, pliesPlayed, type Terms } from "./useLiveGame";

interface Props {
  live: LiveGame;
  query: Query;
}

interface Choices {
  me: Person | null;
  offered: Offered;
  /** The opponent who plays like the person that the link names. */
  likeness: string | null;
}

async function loadChoices(like: number): Promise<Choices> {
  let likeness = like ? (await api.get("/api/people/{id}/profile", { id: like })).opponent : null;
  if (like && !likeness) likeness = await makeProfile(like);
  const [{ person }, offered] = await Promise.all([api.get("/api/me"), api.get("/api/play/opponents")]);
  return { me: person, offered, likeness };
}

function mayLeave(game: Game | null | undefined): Promise<boolean> | boolean {
  if (!game || game.over || !pliesPlayed(game)) return true;
  return confirm({
    title: "A game is in progress",
    text: `Your game against ${opponentOf(game).name} will be set aside with its clocks stopped. You can resume it later.`,
    yes: "Set it aside",
    no: "Keep it",
  });
}

function legalStart(terms: Terms): string | undefined {
  const fen = terms.fen.trim() || START;
  return isLegalFen(fen) ? fen : undefined;
}

function Choosing({ live, query, me, offered, likeness }: Props & Choices) {
  const [habits, setHabits] = useStored<Habits>("play.terms", {});
  const [terms, setTerms] = useState(() => {
    const first = firstTerms(query, habits, me, offered);
    const wanted = likeness ?? first.opponent;
    const isOffered = wanted === null || offered.opponents.some(({ key }) => key === wanted);
    const from = legalStart(first);
    const reached = from && (playLine(from, first.moves, first.chess960).at(-1)?.fen ?? from);
    // From a position of the user's own, they most likely want the side that is to move.
    const colour = reached && (query.fen || query.moves) && !query.colour ? turnOf(reached) : first.colour;
    return { ...first, colour, opponent: isOffered ? wanted : SPARRING_PARTNER };
  });
  const start = legalStart(terms);
  const last = playLine(start ?? START, terms.moves, terms.chess960).at(-1);

  async function show(request: () => Promise<Game>) {
    if (!(await mayLeave(live.game))) return;
    await live.act(request());
    navigate("/play", { replace: true }); // so that Back does not begin it again
  }

  function begin() {
    if (!query.start) setHabits(habitsOf(terms));
    return show(() => api.post("/api/play", terms));
  }

  useEffect(() => {
    if (query.start) void attempt(begin);
  }, []);

  const board = (
    <Board
      fen={last?.fen ?? start ?? START}
      lastMove={last?.uci}
      orientation={terms.colour === "black" ? "black" : "white"}
    />
  );
  return (
    <BoardLayout title="Play" board={board} class={classes("new-game", !terms.fen && !last && "usual-start")}>
      <Card title="New game">
        <TermsForm
          terms={terms}
          start={start}
          offered={offered}
          me={me}
          onChange={(changes) => setTerms((before) => ({ ...before, ...changes }))}
          onStart={begin}
        >
          {live.game && (
            <Button size="large" href="/play">
              Back to the game
            </Button>
          )}
        </TermsForm>
      </Card>
      <Unfinished
        onBoard={live.game?.id}
        onResume={(id) => show(() => api.post("/api/play/{id}/resume", undefined, { id }))}
      />
    </BoardLayout>
  );
}

export function NewGame(props: Props) {
  const like = Number(props.query.like) || 0;
  const choices = useLoad(() => loadChoices(like), [like]);
  const learning = useJob(`profile ${like}`);
  if (learning && !choices.data) {
    return (
      <Page title="Play" narrow>
        <Card>
          <JobProgress job={learning} />
        </Card>
      </Page>
    );
  }
  return <Loaded load={choices}>{(loaded) => <Choosing {...props} {...loaded} />}</Loaded>;
}
