import type { Replay } from "pack-client";

import { Entity } from "./generated/index.js";
import { type Scene, TICKS_A_SECOND } from "./scene.js";

/** Plays a replay file, from any tick. */
export class Player {
  readonly first: number;
  readonly last: number;
  readonly #replay: Replay<Entity>;
  #scene: Scene | undefined;
  #position: number;
  isPlaying = true;

  constructor(file: ArrayBuffer) {
    this.#replay = Entity.replay(file);
    [this.first, this.last] = this.#replay.ticks ?? [0, 0];
    this.#position = this.first;
  }

  seek(tick: number): void {
    this.#position = tick;
    this.#scene = undefined;
  }

  /** The scene after so many more seconds. */
  advance(seconds: number): Scene | undefined {
    if (this.isPlaying)
      this.#position = Math.min(this.#position + seconds * TICKS_A_SECOND, this.last);
    const tick = Math.floor(this.#position);
    if (!this.#scene || this.#scene.tick < tick) {
      this.#replay.seek(tick);
      this.#scene = this.#replay.next();
    }
    return this.#scene;
  }

  dispose(): void {
    this.#replay.dispose();
  }
}
