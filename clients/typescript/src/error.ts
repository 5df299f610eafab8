/** In the order of `PackError` in `pack.h`, from -1 down. */
const CODES = [
  "handle",
  "argument",
  "shortBuffer",
  "schema",
  "invalid",
  "truncated",
  "trailing",
  "padding",
  "limit",
  "unrecognized",
  "mismatch",
  "incompatible",
  "file",
  "panic",
] as const;

/** The kind of an error. A packet that is `unrecognized` should be treated as lost. */
export type ErrorCode = (typeof CODES)[number];

export function codeOf(status: number): ErrorCode {
  return CODES[-1 - status] ?? "invalid";
}

/** All that pack throws. The object that threw it is as it was, and can still be used. */
export class PackError extends Error {
  override readonly name = "PackError";

  constructor(
    readonly code: ErrorCode,
    /** The field by its Rust names, such as `players[3].max_speed`; empty for a value as a whole. */
    readonly path: string,
    override readonly cause: string,
  ) {
    super(path ? `${JSON.stringify(path)}: ${cause}` : cause);
  }
}
