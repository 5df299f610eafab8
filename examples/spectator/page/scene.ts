import type { Entity } from "./generated/index.js";

export const TICKS_A_SECOND = 30;

/** What is drawn in one frame. */
export interface Scene {
  tick: number;
  entities: Map<bigint, Entity>;
}
