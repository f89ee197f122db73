// Sounds are synthesised, so there are no recordings to ship.
import { stored } from "@/ui";

export const soundOn = stored("sound", true);

/** Each tone is a delay in seconds, a pitch in hertz and a length in seconds. */
const TONES = {
  move: [[0, 260, 0.07]],
  capture: [
    [0, 340, 0.05],
    [0.04, 200, 0.09],
  ],
  check: [
    [0, 260, 0.07],
    [0.05, 620, 0.14],
  ],
  right: [
    [0, 660, 0.14],
    [0.1, 880, 0.25],
  ],
  wrong: [
    [0, 240, 0.16],
    [0.13, 180, 0.25],
  ],
  end: [
    [0, 520, 0.3],
    [0.12, 390, 0.45],
  ],
  low: [[0, 990, 0.2]],
} as const;

let context: AudioContext | undefined;

export function playSound(name: keyof typeof TONES): void {
  // Before the first click a browser holds sounds back, and then plays them all at once.
  if (!soundOn.peek() || !navigator.userActivation?.hasBeenActive) return;
  context ??= new AudioContext();
  for (const [delay, frequency, length] of TONES[name]) {
    const start = context.currentTime + delay;
    const [tone, volume] = [new OscillatorNode(context, { type: "triangle", frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.3, start).exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}

export function playMoveSound(san: string): void {
  playSound(/[+#]/.test(san) ? "check" : san.includes("x") ? "capture" : "move");
}
