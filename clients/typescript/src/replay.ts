import type { Codec } from "./codec.js";
import { type Bytes, engine } from "./engine.js";
import { Handle } from "./handle.js";
import type { PackType } from "./type.js";
import { toU64 } from "./writer.js";

export interface Frame<T, E> {
  tick: number;
  /** By rising id. */
  entities: Map<bigint, T>;
  events: E[];
}

/** Plays a replay from a copy of its bytes. */
export class Replay<T, E = never> extends Handle {
  /** Those of the first frame and the last, unless there are none. */
  readonly ticks: [first: number, last: number] | undefined;
  readonly frameCount: number;
  /** Whether the file was cut short or never finished. Its whole chunks play all the same. */
  readonly isTruncated: boolean;
  readonly #entities: Codec<T>;
  readonly #events: Codec<E> | undefined;

  /** @internal */
  constructor(entities: Codec<T>, events: Codec<E> | undefined, file: Bytes) {
    super(
      engine().call.pack_replay_new(entities.handle, events?.handle ?? 0, ...engine().put(file)),
    );
    [this.#entities, this.#events] = [entities, events];
    const reader = engine().result(engine().call.pack_replay_summary(this.handle));
    this.ticks = reader.u32() ? [Number(reader.u64()), Number(reader.u64())] : undefined;
    this.frameCount = Number(reader.u64());
    this.isTruncated = reader.bool();
  }

  /** The next frame, or nothing after the last. After an error, it goes on past the cause. */
  next(): Frame<T, E> | undefined {
    const status = engine().call.pack_replay_next(this.handle);
    const [reader, events] = [engine().result(status), this.#events];
    if (status === 0) return undefined;
    const [tick, entities] = [Number(reader.u64()), this.#entities.readEntities(reader)];
    return {
      tick,
      entities,
      events: events ? reader.repeat(reader.u32(), () => events.read(reader)) : [],
    };
  }

  /** Makes the first frame at or after `tick` the next. */
  seek(tick: bigint | number): void {
    engine().check(engine().call.pack_replay_seek(this.handle, toU64(tick)));
  }

  /** The recorder's header, if it has one. */
  header<H>(type: PackType<H>): H | undefined {
    const { codec } = type;
    const reader = engine().result(engine().call.pack_replay_header(this.handle, codec.handle));
    return reader.u32() ? codec.read(reader) : undefined;
  }
}
