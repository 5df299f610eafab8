import type { Codec } from "./codec.js";
import { engine } from "./engine.js";
import { Handle } from "./handle.js";
import { toU64 } from "./writer.js";

export interface TimelineOptions {
  /** How many seconds it reaches back from the newest packet: 4 by default. */
  history?: number;
  /** For how many seconds an entity keeps moving past its newest value: 0 by default. */
  extrapolate?: number;
}

function clock(): number {
  return performance.now() / 1000;
}

/** A receiver's entities at any tick of the recent past, blended as their Rust attributes say. */
export class Timeline<T> extends Handle {
  readonly #codec: Codec<T>;

  /** @internal */
  constructor(
    codec: Codec<T>,
    receiver: Handle,
    ticksASecond: number,
    { history = 4, extrapolate = 0 }: TimelineOptions,
  ) {
    super(engine().call.pack_timeline_new(receiver.handle, ticksASecond, history, extrapolate));
    this.#codec = codec;
  }

  /** Call it after each packet that the receiver reads. `now` is in seconds, on any steady clock. */
  observe(now = clock()): void {
    engine().check(engine().call.pack_timeline_observe(this.handle, now));
  }

  /** The tick to draw, just far enough in the past for the link's jitter. It never runs backwards. */
  tickToDraw(now = clock()): number | undefined {
    const reader = engine().result(engine().call.pack_timeline_tick_to_draw(this.handle, now));
    return reader.u32() ? reader.f64() : undefined;
  }

  /** An entity at a tick, unless it was not alive or not visible then. */
  at(id: bigint | number, tick: number): T | undefined {
    const reader = engine().result(engine().call.pack_timeline_at(this.handle, toU64(id), tick));
    return reader.u32() ? this.#codec.read(reader) : undefined;
  }

  entitiesAt(tick: number): Map<bigint, T> {
    return this.#codec.readEntities(
      engine().result(engine().call.pack_timeline_entities(this.handle, tick)),
    );
  }
}
