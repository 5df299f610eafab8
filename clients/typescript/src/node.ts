// Node's entry point. Its `fetch` can't read a file.

import { readFile } from "node:fs/promises";

import { init as initFrom, liveEngine, type WasmSource } from "./engine.js";

export * from "./index.js";

export async function init(
  source: WasmSource = new URL("./pack.wasm", import.meta.url),
): Promise<void> {
  if (liveEngine) return;
  await initFrom(
    source instanceof URL && source.protocol === "file:" ? await readFile(source) : source,
  );
}
