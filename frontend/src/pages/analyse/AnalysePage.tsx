import { useLayoutEffect, useRef } from "preact/hooks";
import { useParams } from "wouter-preact";
import { useLoad } from "@/api";
import { BoardLayout, Gauge } from "@/board";
import { ExplorerPanel } from "@/pages/openings/ExplorerPanel";
import {
  Annotator,
  AsideBar,
  EditBar,
  EngineLines,
  MoveList,
  PeersChart,
  SaveTrouble,
  StudyBoard,
  StudyInput,
  StudyStepper,
  useEngine,
  usePeers,
  useStudyAddress,
} from "@/study";
import { Button, Card, capitalised, Empty, Page, Segmented, Spinner, setQuery, useQuery, useStored } from "@/ui";
import { CoachCard, useThreat } from "./CoachCard";
import { type Analysis, claim, openAnalysis } from "./sources";
import { Tools, titleOf } from "./Tools";
import { useExplanation } from "./useExplanation";
import "./analyse.css";

const PANELS = [
  ["peers", "People, by rating"],
  ["explorer", "Your library"],
] as const;

function Desk({ analysis }: { analysis: Analysis }) {
  const { study, saver } = analysis;
  useStudyAddress(study);
  const [isCoaching, setCoaching] = useStored("coach on", true);
  const [panel, setPanel] = useStored<"peers" | "explorer">("analysis panel", "peers");
  const [showsNotes, setShowsNotes] = useStored("notes open", true);
  const [engine, peers] = [useEngine(study), usePeers(study)];
  const [explanation, threat] = [useExplanation(study, isCoaching), useThreat(study)];
  const { fen: start, moves } = study.position();
  const hasArrows = explanation.shapes.some(({ dest }) => dest) || threat.shapes.length > 0;
  const shapes = [...(threat.shapes.length ? threat.shapes : explanation.shapes), ...(hasArrows ? [] : engine.shapes)];

  return (
    <BoardLayout
      title={titleOf(study) || "Analyse"}
      class="analyse"
      gauge={<Gauge chance={engine.chance} orientation={study.orientation.value} />}
      board={<StudyBoard study={study} shapes={shapes} />}
      below={
        <div class="analyse-controls">
          <StudyInput study={study} />
          <StudyStepper study={study} />
        </div>
      }
      extra={
        <>
          <Tools analysis={analysis} opening={peers.data?.opening} />
          <CoachCard study={study} isOn={isCoaching} onTurn={setCoaching} explanation={explanation} threat={threat} />
          <Card class="analyse-panel">
            <Segmented label="What is played here" value={panel} options={PANELS} onChange={setPanel} />
            {panel === "peers" ? (
              <PeersChart study={study} peers={peers} />
            ) : (
              <ExplorerPanel
                fen={study.node.fen}
                chess960={study.chess960}
                start={start}
                moves={moves}
                onMove={(uci) => study.play(uci)}
              />
            )}
          </Card>
        </>
      }
    >
      <SaveTrouble saver={saver} />
      <Card flush class="analyse-moves">
        <EngineLines study={study} engine={engine} />
        <MoveList study={study} />
        {!explanation.preview && <AsideBar study={study} />}
        <EditBar study={study} />
        <details open={showsNotes} onToggle={({ currentTarget }) => setShowsNotes(currentTarget.open)}>
          <summary>Comment and glyphs</summary>
          <Annotator study={study} />
        </details>
      </Card>
    </BoardLayout>
  );
}

export function AnalysePage() {
  const { id } = useParams();
  const [query] = useQuery();
  const source = String([id, query.draft, query.fen, query.moves, query.chess960]);

  // A draft gets its name, and so its address, with the first edit. That change of address must open nothing anew.
  const opened = useRef({ source, round: 0 });
  if (opened.current.source !== source) opened.current = { source, round: opened.current.round + 1 };
  const { data, error, loading, reload } = useLoad(() => openAnalysis(id, query), [opened.current.round]);
  const draft = data && !data.row && !loading ? data.saver.place.value.key : "";
  useLayoutEffect(() => {
    if (!draft || !location.pathname.startsWith("/analyse")) return;
    void claim(draft);
    opened.current.source = String([id, draft, null, null, null]);
    setQuery({ draft, fen: null, moves: null, chess960: null }, { replace: true });
  }, [draft, loading]);

  if (error) {
    return (
      <Page title="Analyse" narrow>
        <Empty title={capitalised(error.message)}>
          <div class="row">
            <Button onClick={reload}>Try again</Button>
            <Button href="/analyse?fen=start">New board</Button>
          </div>
        </Empty>
      </Page>
    );
  }
  return data && !loading ? <Desk key={data.study} analysis={data} /> : <Spinner />;
}
