export { Board, type BoardHandle, type BoardProps } from "./Board";
export { BoardLayout, Gauge } from "./BoardLayout";
export { Diagram } from "./Diagram";
export { MoveInput } from "./MoveInput";
export { Piece } from "./Piece";
export { Stepper, stepsAlong } from "./Stepper";
export { playSound, soundOn } from "./sounds";
export { useGround } from "./useGround";
