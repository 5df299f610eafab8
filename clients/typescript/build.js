// Builds `dist`: the wasm module from `pack-ffi`, and the JavaScript with its types.

import { execFileSync, execSync, spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const here = import.meta.dirname;
const root = resolve(here, "../..");
/**
 * `npm pack` prints the tarball's name, so all else goes to standard error.
 * @type {import("node:child_process").StdioOptions}
 */
const stdio = ["ignore", 2, 2];

/** @type {(command: string, options: string[]) => boolean} */
const succeeds = (command, options) => spawnSync(command, options, { stdio }).status === 0;

/** @type {(rustc: string) => boolean} */
function hasTarget(rustc) {
  const found = spawnSync(rustc, ["--print", "target-libdir", "--target", TARGET], {
    encoding: "utf8",
  });
  return found.status === 0 && existsSync(found.stdout.trim());
}

/**
 * A `PATH` whose Rust has the target. Where rustup can't add it, conda-forge has it, and
 * `.ci/platforms` may have fetched that already.
 * @type {() => string}
 */
function pathWithTarget() {
  const path = process.env.PATH ?? "";
  if (hasTarget("rustc")) return path;
  const rust = `${/^rust-version = "(.*)"/m.exec(readFileSync(join(root, "Cargo.toml"), "utf8"))?.[1] ?? ""}.0`;
  const toolchain = join(
    process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"),
    "pack",
    `rust-${rust}`,
  );
  const bin = join(toolchain, "bin");
  if (hasTarget(join(bin, "rustc"))) return bin + delimiter + path;
  if (succeeds("rustup", ["target", "add", TARGET]) && hasTarget("rustc")) return path;
  const packages = [`rust=${rust}`, `rust-std-${TARGET}=${rust}`];
  if (
    succeeds("micromamba", [
      "create",
      "-y",
      "-q",
      "-p",
      toolchain,
      "-c",
      "conda-forge",
      ...packages,
    ])
  ) {
    return bin + delimiter + path;
  }
  console.error(
    `error: Rust lacks the target ${TARGET}. Run \`rustup target add ${TARGET}\`, or install micromamba.`,
  );
  process.exit(1);
}

const built = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "client");
const library = [
  "rustc",
  "-p",
  "pack-ffi",
  "--crate-type",
  "cdylib",
  "--profile",
  "wasm",
  "--target",
  TARGET,
];
const flags = [
  "--cfg=pack_compact",
  // The linker would pad each call's index to five bytes.
  "-Clink-arg=--compress-relocations",
  // Panic messages name source files, which would tell where the module was built.
  `--remap-path-prefix=${homedir()}=~`,
];
execFileSync("cargo", [...library, "--target-dir", built], {
  cwd: root,
  env: {
    ...process.env,
    PATH: pathWithTarget(),
    CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
  },
  stdio,
});

const compiler = join(here, "node_modules/typescript/bin/tsc");
if (!existsSync(compiler)) execSync("npm ci --include=dev --no-dry-run", { cwd: here, stdio });
rmSync(join(here, "dist"), { recursive: true, force: true });
execFileSync(process.execPath, [compiler], { cwd: here, stdio });
copyFileSync(join(built, TARGET, "wasm/pack_ffi.wasm"), join(here, "dist/pack.wasm"));
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"])
  copyFileSync(join(root, licence), join(here, "dist", licence));
