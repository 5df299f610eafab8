// Generates the page's types, and serves the page and the match.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { createServer } from "vite";

const here = import.meta.dirname;
const SPECTATOR = ["run", "--release", "--example", "spectator", "--"];
export const PACKTOOL = ["run", "-q", "-p", "pack-cli", "--"];
export const folder = join(here, "match");
const cwd = join(here, "../..");

/**
 * Returns the page's address, the lines that the match's server prints, and a way to stop both.
 * @param {number} seconds The length of the match.
 */
export async function serve(seconds) {
  mkdirSync(folder, { recursive: true });
  execFileSync("cargo", [...SPECTATOR, folder], { cwd, stdio: "inherit" });
  const generate = [
    "generate",
    "--lang",
    "ts",
    "-o",
    join(here, "page/generated"),
    join(folder, "Entity.schema"),
  ];
  execFileSync("cargo", [...PACKTOOL, ...generate], { cwd, stdio: "inherit" });

  const match = spawn("cargo", [...SPECTATOR, folder, String(seconds)], {
    cwd,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const lines = createInterface(match.stdout);
  const [port] = /** @type {[string]} */ (await once(lines, "line"));
  const pages = await createServer({
    root: join(here, "page"),
    server: {
      proxy: { "/match": { target: `ws://127.0.0.1:${port}`, ws: true } },
      fs: { allow: [here, join(cwd, "clients/typescript/dist")] },
    },
  });
  await pages.listen();
  const stop = async () => {
    match.stdin.end();
    await pages.close();
  };
  return { url: pages.resolvedUrls?.local[0] ?? "", lines, stop };
}
