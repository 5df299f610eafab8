import { Codec } from "./codec.js";
import { type Bytes, engine } from "./engine.js";
import { InputSender, type InputSenderOptions } from "./input.js";
import type { Reader } from "./reader.js";
import { Receiver, type ReceiverOptions } from "./receiver.js";
import { Replay } from "./replay.js";
import { Translator } from "./translator.js";
import type { Writer } from "./writer.js";

/** A Rust type, as `packtool generate` exports it. Each method may throw a `PackError`. */
export class PackType<T> {
  /** @internal */
  readonly codec: Codec<T>;

  /** For generated code. The schema is in hexadecimal. */
  constructor(
    schema: string,
    read: (reader: Reader) => T,
    write: (writer: Writer, value: T) => void,
  ) {
    this.codec = new Codec(
      Uint8Array.from(schema.match(/../g) ?? [], (byte) => parseInt(byte, 16)),
      read,
      write,
    );
  }

  /** The bytes of its `.schema` file, to send to a peer that may have another version. */
  get schema(): Uint8Array<ArrayBuffer> {
    return this.codec.schema.slice();
  }

  encode(value: T): Uint8Array<ArrayBuffer> {
    const [pack, codec] = [engine(), this.codec];
    return pack.bytes(pack.call.pack_encode(codec.handle, ...pack.put(codec.layOut(value))));
  }

  decode(message: Bytes): T {
    const [pack, codec] = [engine(), this.codec];
    return codec.read(pack.result(pack.call.pack_decode(codec.handle, ...pack.put(message))));
  }

  /** Reads what `pack_core::bulk` has encoded. */
  decodeBulk(bytes: Bytes): T {
    const [pack, codec] = [engine(), this.codec];
    return codec.read(pack.result(pack.call.pack_decode_bulk(codec.handle, ...pack.put(bytes))));
  }

  encodeDelta(baseline: T, value: T): Uint8Array<ArrayBuffer> {
    const [pack, codec] = [engine(), this.codec];
    return pack.bytes(
      pack.call.pack_encode_delta(
        codec.handle,
        ...pack.putBoth(codec.layOut(baseline), codec.layOut(value)),
      ),
    );
  }

  decodeDelta(baseline: T, delta: Bytes): T {
    const [pack, codec] = [engine(), this.codec];
    return codec.read(
      pack.result(
        pack.call.pack_decode_delta(codec.handle, ...pack.putBoth(codec.layOut(baseline), delta)),
      ),
    );
  }

  /** Returns the value that a receiver of this one gets. */
  snap(value: T): T {
    const [pack, codec] = [engine(), this.codec];
    return codec.read(
      pack.result(pack.call.pack_snap(codec.handle, ...pack.put(codec.layOut(value)))),
    );
  }

  /** Follows a server's entities of this type. */
  receiver(options: ReceiverOptions = {}): Receiver<T> {
    return new Receiver(this.codec, options);
  }

  /** Sends inputs of this type. */
  inputSender(options: InputSenderOptions = {}): InputSender<T> {
    return new InputSender(this.codec, options);
  }

  /** Reads the messages of the version of this type whose schema is `peer`. */
  translator(peer: Bytes): Translator<T> {
    return new Translator(this.codec, peer);
  }

  /** Plays a replay of these entities, and of `events` if their type is given. Any version may have recorded it. */
  replay<E = never>(file: Bytes, events?: PackType<E>): Replay<T, E> {
    return new Replay(this.codec, events?.codec, file);
  }
}
