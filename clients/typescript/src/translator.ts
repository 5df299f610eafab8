import type { Codec } from "./codec.js";
import { type Bytes, engine } from "./engine.js";
import { Handle } from "./handle.js";

/** Reads the messages of another version of a type. */
export class Translator<T> extends Handle {
  readonly #codec: Codec<T>;

  /** @internal */
  constructor(codec: Codec<T>, peer: Bytes) {
    super(engine().call.pack_translator_new(codec.handle, ...engine().put(peer)));
    this.#codec = codec;
  }

  /** A value that this version can't hold, such as a new variant, is an `incompatible` error. */
  decode(message: Bytes): T {
    const pack = engine();
    return this.#codec.read(
      pack.result(pack.call.pack_translator_decode(this.handle, ...pack.put(message))),
    );
  }
}
