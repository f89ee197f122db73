import "./study.css";

export { Annotator, EditBar, SaveState, SaveTrouble } from "./Annotator";
export { placeOf, useStudyAddress } from "./address";
export { EngineLines } from "./EngineLines";
export { type Mark, MoveList } from "./MoveList";
export { draftAddress, newDraft, type Opened, type OpenedGame, openDraft, openGame } from "./opening";
export { PeersChart, usePeers } from "./PeersChart";
export { Saver, takeLeftover } from "./Saver";
export { Study } from "./Study";
export { AsideBar, StudyBoard, StudyInput, StudyStepper } from "./StudyBoard";
export { emptyTree, isMainLine, lineFrom, pathTo, type TreeData, type TreeNode } from "./tree";
export { type Engine, useEngine } from "./useEngine";
