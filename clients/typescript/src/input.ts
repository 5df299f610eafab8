import type { Codec } from "./codec.js";
import { type Bytes, engine } from "./engine.js";
import { Handle } from "./handle.js";
import { toU32, toU64 } from "./writer.js";

/** As Rust's `InputOptions`. */
export interface InputSenderOptions {
  redundancy?: number;
  maxInputBytes?: number;
  connection?: bigint | number;
}

/** Sends an input for each tick to a Rust `InputReceiver`, and repeats it until it is acked. */
export class InputSender<T> extends Handle {
  readonly #codec: Codec<T>;

  /** @internal */
  constructor(codec: Codec<T>, { redundancy, maxInputBytes, connection = 0 }: InputSenderOptions) {
    super(
      engine().call.pack_input_sender_new(
        codec.handle,
        toU32(redundancy),
        toU32(maxInputBytes),
        toU64(connection),
      ),
    );
    this.#codec = codec;
  }

  /** Adds the input of a tick, which must be later than the last. */
  push(tick: bigint | number, input: T): void {
    const pack = engine();
    pack.check(
      pack.call.pack_input_sender_push(
        this.handle,
        toU64(tick),
        ...pack.put(this.#codec.layOut(input)),
      ),
    );
  }

  /** Returns a packet of the newest unacked inputs, within `budget` bytes. */
  write(budget = 1100): Uint8Array<ArrayBuffer> {
    return engine().bytes(engine().call.pack_input_sender_write(this.handle, toU32(budget)));
  }

  /** Takes the server's `InputAck` from the start of these bytes, and returns its length. */
  ack(datagram: Bytes): number {
    const pack = engine();
    return pack.check(pack.call.pack_input_sender_ack(this.handle, ...pack.put(datagram)));
  }

  /** Forgets all inputs, so that ticks can start over. The server must reset its receiver too. */
  reset(): void {
    engine().check(engine().call.pack_input_sender_reset(this.handle));
  }
}
