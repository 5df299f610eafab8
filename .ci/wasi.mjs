// Runs a wasm32-wasip1 test binary under Node.js, as Cargo's runner.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { WASI } from "node:wasi";

const args = process.argv.slice(2);
const checkout = fileURLToPath(new URL("..", import.meta.url));
const wasi = new WASI({ version: "preview1", args, preopens: { [checkout]: checkout } });
const module = await WebAssembly.compile(readFileSync(args[0]));

// Debian's C library for WASI lacks a few functions that Rust's `std` links but no test calls.
/** @type {Record<string, () => never>} */
const env = {};
for (const { module: from, name } of WebAssembly.Module.imports(module)) {
  if (from === "env") {
    env[name] = () => {
      throw new Error(`the test called ${name}, which wasi-libc lacks`);
    };
  }
}
process.exitCode = wasi.start(await WebAssembly.instantiate(module, { ...wasi.getImportObject(), env }));
