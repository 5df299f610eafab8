import { engine } from "./engine.js";
import { PackError } from "./error.js";
import type { Reader } from "./reader.js";
import { Writer } from "./writer.js";

/** Joins a schema to the generated code that takes its values apart and builds them. */
export class Codec<T> {
  #handle = 0;

  constructor(
    readonly schema: Uint8Array<ArrayBuffer>,
    readonly read: (reader: Reader) => T,
    readonly write: (writer: Writer, value: T) => void,
  ) {}

  /** It is made at its first use, so generated modules can load before `init`. */
  get handle(): number {
    const pack = engine();
    return (this.#handle ||= pack.check(pack.call.pack_schema_new(...pack.put(this.schema))));
  }

  readEntities(reader: Reader): Map<bigint, T> {
    const entities = new Map<bigint, T>();
    for (let count = reader.u32(); count > 0; count--)
      entities.set(reader.u64(), this.read(reader));
    return entities;
  }

  layOut(value: T): Uint8Array {
    const writer = new Writer();
    try {
      this.write(writer, value);
      return writer.written;
    } catch (error) {
      throw this.#located(error, writer.written);
    }
  }

  /** The engine finds the value cut short at the very field that was refused, and names it. */
  #located(error: unknown, written: Uint8Array): unknown {
    const [pack, handle] = [engine(), this.handle];
    const cause = error instanceof PackError ? error.cause : String(error);
    try {
      pack.check(pack.call.pack_encode(handle, ...pack.put(written)));
    } catch (cut) {
      return cut instanceof PackError && cut.code === "truncated"
        ? new PackError("invalid", cut.path, cause)
        : cut;
    }
    return new PackError("invalid", "", cause);
  }
}
