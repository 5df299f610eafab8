import type { Codec } from "./codec.js";
import { type Bytes, engine } from "./engine.js";
import { PackError } from "./error.js";
import { Handle } from "./handle.js";
import type { Reader } from "./reader.js";
import { Timeline, type TimelineOptions } from "./timeline.js";
import { toU32, toU64 } from "./writer.js";

/** The numbers are as in Rust's `ReplicationOptions`. */
export interface ReceiverOptions {
  /** The server's schema, if it may have another version of the type. */
  peer?: Bytes;
  /** The server's trained `Model`, encoded. */
  model?: Bytes;
  maxEntities?: number;
  maxEntityBytes?: number;
  connection?: bigint | number;
}

/** In the order of `PackChange` in `pack.h`, after its two that are no despawns. */
const CAUSES = ["died", "hidden", "reset", "incompatible", "unknown"] as const;

export type DespawnCause = (typeof CAUSES)[number];

/** What a packet did to an entity. A despawn has its last value. */
export type Change<T> =
  | { kind: "spawned" | "changed"; id: bigint; value: T }
  | { kind: "despawned"; id: bigint; value: T; cause: DespawnCause };

export interface ReceiverStatus {
  /** The newest packet's. */
  tick: number | undefined;
  /** The last tick at which all entities were the server's. */
  completeTick: number | undefined;
  /** In ticks. */
  roundTrip: number | undefined;
  /** The share of recent packets that was lost. */
  loss: number;
}

/** An entity of the peer that this version of the type can't hold. */
export interface Rejection {
  id: bigint;
  error: PackError;
}

const NOTHING = new Uint8Array(0);

function optionalTick(reader: Reader): number | undefined {
  return reader.u32() ? Number(reader.u64()) : undefined;
}

/** Follows the entities that a Rust `Sender` writes. Iterating gives each with its id. */
export class Receiver<T> extends Handle implements Iterable<[bigint, T]> {
  readonly #codec: Codec<T>;
  /** An id is a number here where one can hold it, since a bigint is slow to make and to hash. */
  readonly #entities = new Map<number | bigint, { id: bigint; value: T }>();
  #changes: Change<T>[] = [];

  /** @internal */
  constructor(codec: Codec<T>, options: ReceiverOptions) {
    const {
      peer = NOTHING,
      model = NOTHING,
      maxEntities,
      maxEntityBytes,
      connection = 0,
    } = options;
    if (options.peer?.byteLength === 0)
      throw new PackError("schema", "", "the peer's schema is empty");
    const numbers = [toU32(maxEntities), toU32(maxEntityBytes), toU64(connection)] as const;
    super(
      engine().call.pack_receiver_new(codec.handle, ...engine().putBoth(peer, model), ...numbers),
    );
    this.#codec = codec;
  }

  /** Applies a packet whole, or throws. Returns false if a newer one has overtaken it. */
  read(packet: Bytes): boolean {
    const pack = engine();
    const [pointer, len] = pack.put(packet);
    return this.#apply(pack.call.pack_receiver_read(this.handle, pointer, len));
  }

  #apply(status: number): boolean {
    const reader = engine().result(status);
    this.#changes = [];
    for (let count = status && reader.u32(); count > 0; count--) {
      const change = reader.u8();
      const key = reader.key();
      const value = this.#codec.read(reader);
      const held = this.#entities.get(key);
      const id = held?.id ?? BigInt(key);
      if (change < 2) {
        if (held) held.value = value;
        else this.#entities.set(key, { id, value });
        this.#changes.push({ kind: change ? "changed" : "spawned", id, value });
      } else {
        this.#entities.delete(key);
        this.#changes.push({
          kind: "despawned",
          id,
          value,
          cause: CAUSES[change - 2] ?? "unknown",
        });
      }
    }
    return status > 0;
  }

  /** Returns the encoded `Ack`, to put in each datagram to the server. */
  ack(): Uint8Array<ArrayBuffer> {
    return engine().bytes(engine().call.pack_receiver_ack(this.handle));
  }

  /** What the last packet did, in order. */
  get changes(): readonly Change<T>[] {
    return this.#changes;
  }

  get size(): number {
    return this.#entities.size;
  }

  get(id: bigint | number): T | undefined {
    const wide = toU64(id);
    return this.#entities.get(wide > Number.MAX_SAFE_INTEGER ? wide : Number(wide))?.value;
  }

  *[Symbol.iterator](): Iterator<[bigint, T]> {
    for (const { id, value } of this.#entities.values()) yield [id, value];
  }

  /** The tick of the last packet that carried an entity. */
  updatedAt(id: bigint | number): number | undefined {
    return optionalTick(
      engine().result(engine().call.pack_receiver_updated_at(this.handle, toU64(id))),
    );
  }

  status(): ReceiverStatus {
    const reader = engine().result(engine().call.pack_receiver_status(this.handle));
    const [tick, completeTick] = [optionalTick(reader), optionalTick(reader)];
    return {
      tick,
      completeTick,
      roundTrip: reader.u32() ? reader.f32() : undefined,
      loss: reader.f32(),
    };
  }

  rejections(): Rejection[] {
    const reader = engine().result(engine().call.pack_receiver_rejections(this.handle));
    return reader.repeat(reader.u32(), () => ({
      id: reader.u64(),
      error: new PackError("incompatible", reader.text(), reader.text()),
    }));
  }

  /** Starts over, as after a map change: all entities despawn, and the sender follows at the next ack. */
  reset(): void {
    this.#apply(engine().call.pack_receiver_reset(this.handle));
  }

  /** Makes a timeline of these entities, for a server that makes so many ticks a second. */
  timeline(ticksASecond: number, options: TimelineOptions = {}): Timeline<T> {
    return new Timeline(this.#codec, this, ticksASecond, options);
  }
}
