import { PackError } from "./error.js";

const encoder = new TextEncoder();
const LONE_SURROGATE = /\p{Surrogate}/u;

function refuse(value: unknown, expected: string): never {
  const shown =
    typeof value === "number" || typeof value === "bigint" || value === undefined || value === null
      ? String(value)
      : `this ${typeof value}`;
  throw new PackError("invalid", "", `expected ${expected}, not ${shown}`);
}

function integer(value: number, min: number, max: number): number {
  return Number.isInteger(value) && value >= min && value <= max
    ? value
    : refuse(value, `an integer from ${String(min)} to ${String(max)}`);
}

function big(value: bigint, bits: number, signed: boolean): bigint {
  const fits =
    typeof value === "bigint" &&
    value === (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value));
  return fits
    ? value
    : refuse(value, `${signed ? "a signed" : "an unsigned"} bigint of ${String(bits)} bits`);
}

function float(value: number): number {
  return typeof value === "number" ? value : refuse(value, "a number");
}

/** An id or a tick. */
export function toU64(value: bigint | number): bigint {
  return big(Number.isSafeInteger(value) ? BigInt(value) : (value as bigint), 64, false);
}

/** An option, where 0 stands for the default. */
export function toU32(value = 0): number {
  return integer(value, 0, 0xffffffff);
}

/** Lays a value out for the engine, and refuses what a `DataView` would wrap. It is for generated code. */
export class Writer {
  #bytes = new Uint8Array(64);
  #view = new DataView(this.#bytes.buffer);
  #len = 0;

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.#len);
  }

  /** There is always room for one more number. */
  #advance(len: number, next = 8): void {
    this.#len += len;
    if (this.#len + next <= this.#bytes.length) return;
    const bytes = new Uint8Array(2 * (this.#len + next));
    bytes.set(this.#bytes);
    [this.#bytes, this.#view] = [bytes, new DataView(bytes.buffer)];
  }

  bool(value: boolean): void {
    this.u8(typeof value === "boolean" ? Number(value) : refuse(value, "a boolean"));
  }
  u8(value: number): void {
    this.#view.setUint8(this.#len, integer(value, 0, 0xff));
    this.#advance(1);
  }
  i8(value: number): void {
    this.u8(integer(value, -0x80, 0x7f) & 0xff);
  }
  u16(value: number): void {
    this.#view.setUint16(this.#len, integer(value, 0, 0xffff), true);
    this.#advance(2);
  }
  i16(value: number): void {
    this.u16(integer(value, -0x8000, 0x7fff) & 0xffff);
  }
  u32(value: number): void {
    this.#view.setUint32(this.#len, integer(value, 0, 0xffffffff), true);
    this.#advance(4);
  }
  i32(value: number): void {
    this.u32(integer(value, -0x80000000, 0x7fffffff) >>> 0);
  }
  u64(value: bigint): void {
    this.#word(big(value, 64, false));
  }
  i64(value: bigint): void {
    this.#word(big(value, 64, true));
  }
  u128(value: bigint): void {
    this.#word(big(value, 128, false));
    this.#word(value >> 64n);
  }
  i128(value: bigint): void {
    this.#word(big(value, 128, true));
    this.#word(value >> 64n);
  }
  f32(value: number): void {
    this.#view.setFloat32(this.#len, float(value), true);
    this.#advance(4);
  }
  f64(value: number): void {
    this.#view.setFloat64(this.#len, float(value), true);
    this.#advance(8);
  }

  #word(value: bigint): void {
    this.#view.setBigUint64(this.#len, value, true);
    this.#advance(8);
  }

  char(value: string): void {
    const code = typeof value === "string" ? value.codePointAt(0) : undefined;
    this.u32(
      code !== undefined && String.fromCodePoint(code) === value
        ? code
        : refuse(value, "one character"),
    );
  }

  text(value: string): void {
    this.bytes(
      typeof value === "string" && !LONE_SURROGATE.test(value)
        ? encoder.encode(value)
        : refuse(value, "a well-formed string"),
    );
  }

  /** With a length before them, unless they have a `fixed` one. */
  bytes(value: Uint8Array, fixed?: number): void {
    if (!(value instanceof Uint8Array)) refuse(value, "a Uint8Array");
    if (fixed === undefined) this.u32(value.length);
    else this.expectLength(value, fixed);
    this.#advance(0, value.length + 8);
    this.#bytes.set(value, this.#len);
    this.#advance(value.length);
  }

  expectLength(value: ArrayLike<unknown>, len: number): void {
    if (value.length !== len) refuse(value.length, `a length of ${String(len)}`);
  }

  /** Writes the position of a variant's name. */
  variant(names: readonly string[], name: string): void {
    const position = names.indexOf(name);
    this.u32(position >= 0 ? position : refuse(name, "the name of a variant"));
  }
}
