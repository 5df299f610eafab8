import { readFileSync } from "node:fs";
import { join } from "node:path";

import { type ErrorCode, init, PackError, type PackType } from "pack-client";

await init();

export const folder = process.env.FIXTURES ?? "";
export const file = (name: string) => new Uint8Array(readFileSync(join(folder, name)));
export const rows = (name: string) =>
  readFileSync(join(folder, name), "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => line.split(" "));
export const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
export const unhex = (text: string) => new Uint8Array(Buffer.from(text, "hex"));

export function listed<T>(type: PackType<T>, entities: Iterable<[bigint, T]>) {
  return [...entities]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, value]) => `${id}:${hex(type.encode(value))}`)
    .join();
}

/** For `assert.throws`. */
export const failure = (code?: ErrorCode, path?: string) => (error: unknown) =>
  error instanceof PackError &&
  error.code === (code ?? error.code) &&
  error.path === (path ?? error.path) &&
  error.code !== "panic";

export function* damaged(bytes: Uint8Array, stride = 1) {
  for (let at = 0; at < bytes.length; at += stride) {
    yield bytes.slice(0, at);
    yield bytes.map((byte, index) => (index === at ? byte ^ (1 << (at % 8)) : byte));
  }
}
