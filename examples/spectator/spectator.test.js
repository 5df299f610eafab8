// Watches a short match in Chromium, and compares what is drawn with the server's own recording.
// CHROMIUM names the browser, and SCREENSHOT a file for its picture.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import test from "node:test";

import { chromium } from "playwright-core";

import { folder, PACKTOOL, serve } from "./serve.js";

const replay = `${folder}/match.replay`;

/** The server's entities at a tick, by id, as Rust reads them. */
function recorded(tick) {
  const lines = execFileSync(
    "cargo",
    [...PACKTOOL, "dump", replay, `--from=${tick}`, `--to=${tick}`],
    { cwd: `${folder}/../../..`, encoding: "utf8" },
  );
  const entities = lines
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((line) => "entity" in line);
  return new Map(entities.map(({ entity, value }) => [entity, Object.values(value)[0]]));
}

/** The next scenes that the page draws, with their entities by id. */
async function drawn(page, count) {
  const scenes = await page.evaluate(async (count) => {
    const canvas = globalThis.document.querySelector("canvas");
    const scenes = [];
    while (scenes.length < count)
      scenes.push(
        await new Promise((resolve) =>
          canvas.addEventListener("scene", ({ detail }) => resolve(detail), { once: true }),
        ),
      );
    return scenes.map(({ tick, entities }) =>
      JSON.stringify([tick, [...entities]], (_, value) =>
        typeof value === "bigint" ? Number(value) : value,
      ),
    );
  }, count);
  return scenes
    .map((scene) => JSON.parse(scene))
    .map(([tick, entities]) => ({ tick, entities: new Map(entities) }));
}

function assertIsTheServers({ tick, entities }, metres) {
  const [before, after] = [Math.floor(tick), Math.ceil(tick)].map(recorded);
  assert.deepEqual([...entities.keys()].sort(), [...before.keys()].sort());
  for (const [id, entity] of entities) {
    const [from, next] = [before.get(id), after.get(id)];
    const to = next && next.respawns === from.respawns ? next : from;
    const [here, a, b] = [entity, from, to].map((value) => (value.motion ?? value).position);
    const error = Math.hypot(
      ...here.map((x, axis) => x - a[axis] - (b[axis] - a[axis]) * (tick % 1)),
    );
    assert(error < metres, `entity ${id} is ${error} m off at tick ${tick}`);
    assert.deepEqual(
      [entity.name, entity.health, entity.private ?? null],
      [from.name, from.health, null],
    );
  }
}

test(
  "the spectator draws the server's match, and scrubs its replay",
  { timeout: 900_000 },
  async (context) => {
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
    context.after(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 760, height: 780 } });
    const { url, lines, stop } = await serve(12);
    context.after(stop);
    const over = once(lines, "line");
    await page.goto(url);
    await page.getByText(/2,\d{3} entities · [1-9][\d,]* bytes a second/).waitFor();
    await page.waitForTimeout(3000);
    const live = await drawn(page, 12);
    if (process.env.SCREENSHOT) await page.screenshot({ path: process.env.SCREENSHOT });
    const isPainted = (canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
    assert(await page.locator("canvas").evaluate(isPainted));

    await over;
    assert(
      live.every(({ tick }, index) => tick >= (live[index - 1]?.tick ?? 0)) &&
        live.some(({ tick }) => tick % 1 > 0),
    );
    [live[0], live[11]].forEach((scene) => assertIsTheServers(scene, 0.1));

    await page.setInputFiles("#file", {
      name: "bad.replay",
      mimeType: "",
      buffer: Buffer.from("no replay"),
    });
    await page
      .getByRole("alert")
      .getByText(/replay/)
      .waitFor();
    await page.setInputFiles("#file", replay);
    for (const tick of [300, 40]) {
      await page.locator("#scrub").fill(String(tick));
      const [scene] = await drawn(page, 1);
      assert.equal(scene.tick, tick);
      scene.entities.forEach((entity) => delete entity.private);
      assertIsTheServers(scene, 1e-4);
    }
    assert.equal(await page.locator("#problem").textContent(), "");
  },
);
