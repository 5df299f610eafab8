import { init } from "pack-client";

import { draw } from "./draw.js";
import { Live } from "./live.js";
import { Player } from "./player.js";

function element<T extends Element>(selector: string, kind: new () => T): T {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks ${selector}`);
}

const canvas = element("canvas", HTMLCanvasElement);
const file = element("#file", HTMLInputElement);
const scrub = element("#scrub", HTMLInputElement);
const play = element("#play", HTMLButtonElement);
const status = element("#status", HTMLElement);

function report(problem: unknown): void {
  element("#problem", HTMLElement).textContent =
    problem instanceof Error ? problem.message : String(problem);
}

addEventListener("error", ({ error }) => {
  report(error);
});
addEventListener("unhandledrejection", ({ reason }) => {
  report(reason);
});

await init();
const live = new Live(`ws://${location.host}/match`, () => {
  report("The server has gone.");
});
let player: Player | undefined;

function show(replay: Player | undefined): void {
  player?.dispose();
  player = replay;
  report("");
  element("#controls", HTMLElement).hidden = !replay;
  [scrub.min, scrub.max] = [String(replay?.first), String(replay?.last)];
  setPlaying(true);
}

function setPlaying(isPlaying: boolean): void {
  if (player) player.isPlaying = isPlaying;
  play.textContent = isPlaying ? "Pause" : "Play";
}

file.onchange = async () => {
  const bytes = await file.files?.[0]?.arrayBuffer();
  file.value = "";
  if (bytes) show(new Player(bytes));
};
scrub.oninput = () => {
  setPlaying(false);
  player?.seek(scrub.valueAsNumber);
};
play.onclick = () => {
  setPlaying(!player?.isPlaying);
};
element("#live", HTMLButtonElement).onclick = () => {
  show(undefined);
};

let last = performance.now();
requestAnimationFrame(function frame(now) {
  requestAnimationFrame(frame);
  const seconds = Math.max(now - last, 0) / 1000;
  last = now;
  const scene = player ? player.advance(seconds) : live.scene();
  if (!scene) return;
  draw(canvas, scene);
  if (player?.isPlaying) scrub.valueAsNumber = scene.tick;
  const source = player ? "replay" : `${live.bytesASecond.toLocaleString("en")} bytes a second`;
  status.textContent = `Tick ${scene.tick.toFixed(0)} · ${scene.entities.size.toLocaleString("en")} entities · ${source}`;
  // For overlays and tests.
  canvas.dispatchEvent(new CustomEvent("scene", { detail: scene }));
});
