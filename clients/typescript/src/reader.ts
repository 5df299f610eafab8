// A string may begin with U+FEFF.
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Reads what the engine has laid out. It is for generated code. */
export class Reader {
  readonly #view: DataView;
  #at = 0;

  constructor(buffer: ArrayBuffer) {
    this.#view = new DataView(buffer);
  }

  moveTo(position: number): this {
    this.#at = position;
    return this;
  }

  #take(len: number): number {
    return (this.#at += len) - len;
  }

  bool(): boolean {
    return this.u8() !== 0;
  }
  char(): string {
    return String.fromCodePoint(this.u32());
  }
  u8(): number {
    return this.#view.getUint8(this.#take(1));
  }
  i8(): number {
    return this.#view.getInt8(this.#take(1));
  }
  u16(): number {
    return this.#view.getUint16(this.#take(2), true);
  }
  i16(): number {
    return this.#view.getInt16(this.#take(2), true);
  }
  u32(): number {
    return this.#view.getUint32(this.#take(4), true);
  }
  i32(): number {
    return this.#view.getInt32(this.#take(4), true);
  }
  u64(): bigint {
    return this.#view.getBigUint64(this.#take(8), true);
  }
  i64(): bigint {
    return this.#view.getBigInt64(this.#take(8), true);
  }
  u128(): bigint {
    return this.u64() | (this.u64() << 64n);
  }
  i128(): bigint {
    return this.u64() | (this.i64() << 64n);
  }
  f32(): number {
    return this.#view.getFloat32(this.#take(4), true);
  }
  f64(): number {
    return this.#view.getFloat64(this.#take(8), true);
  }

  /** A `u64`, as a number if that is exact. */
  key(): number | bigint {
    const high = this.#view.getUint32(this.#at + 4, true);
    return high >= 2 ** 21
      ? this.u64()
      : this.#view.getUint32(this.#take(8), true) + high * 2 ** 32;
  }

  text(): string {
    const len = this.u32();
    return len ? decoder.decode(new Uint8Array(this.#view.buffer, this.#take(len), len)) : "";
  }

  bytes(len: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.#view.buffer, this.#take(len), len).slice();
  }

  repeat<T>(count: number, read: () => T): T[] {
    const items: T[] = [];
    while (items.length < count) items.push(read());
    return items;
  }
}
