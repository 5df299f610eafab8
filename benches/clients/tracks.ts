// Reads one track's packets in Node, with pack and with Colyseus. `bench-replication clients` runs it.
//
// Standard input has a line for each tick: pack's packet in hexadecimal, and then each entity's id
// and codes. It prints pack's ns a packet, and then Colyseus's and its bytes.

import { readFileSync } from "node:fs";

import { Decoder, Encoder, schema, t } from "@colyseus/schema";
import { init, type PackType } from "pack-client";

import { Point, Pose } from "./generated/index.js";

const lines = readFileSync(0, "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => line.split(" "));
const packets = lines.map(([packet]) => Uint8Array.from(Buffer.from(packet, "hex")));
const ticks = lines.map((line) => line.slice(1).map((entity) => entity.split(",").map(Number)));
const rotates = process.argv[2] === "Pose";

function readWithPack(type: PackType<unknown>): number {
  const receiver = type.receiver();
  let changes = 0;
  for (const packet of packets) {
    receiver.read(packet);
    for (const { value } of receiver.changes) if (value) changes++;
  }
  receiver.dispose();
  return changes;
}

/** Each field is as narrow as the track allows, or else of varying length. Its baseline is the last tick. */
function colyseus(varies: boolean): { bytes: number; read: () => unknown } {
  const names = ["x", "y", "z", "largest", "a", "b", "c"].slice(0, rotates ? 7 : 3);
  const field = (index: number) => {
    const most = ticks.flat().reduce((most, entity) => Math.max(most, entity[index + 1]), 0);
    return most < 2 ** 8
      ? t.uint8()
      : most < 2 ** 16
        ? t.uint16()
        : varies
          ? t.number()
          : t.uint32();
  };
  const Entity = schema(
    Object.fromEntries(names.map((name, index) => [name, field(index)])),
    "Entity",
  );
  const World = schema({ entities: t.map(Entity) }, "World");
  const world = new World();
  const encoder = new Encoder(world);
  const patches = ticks.map((entities) => {
    const alive = new Set(entities.map(([id]) => String(id)));
    for (const id of [...world.entities.keys()]) if (!alive.has(id)) world.entities.delete(id);
    for (const [id, ...codes] of entities) {
      const entity = world.entities.get(String(id)) ?? new Entity();
      Object.assign(entity, Object.fromEntries(names.map((name, index) => [name, codes[index]])));
      if (!world.entities.has(String(id))) world.entities.set(String(id), entity);
    }
    const patch = Uint8Array.from(encoder.encode());
    encoder.discardChanges();
    return patch;
  });
  const read = () => {
    const decoder = new Decoder(new World());
    for (const patch of patches) decoder.decode(patch);
    return decoder.state;
  };
  if (JSON.stringify(read()) !== JSON.stringify(world))
    throw new Error("Colyseus has another world");
  return { bytes: patches.reduce((sum, patch) => sum + patch.length, 0) / patches.length, read };
}

await init();
const [peer] = [colyseus(false), colyseus(true)].sort((a, b) => a.bytes - b.bytes);
const jobs = [() => readWithPack((rotates ? Pose : Point) as PackType<unknown>), peer.read];
const least = jobs.map(() => Infinity);
for (const start = performance.now(); performance.now() - start < 1500;) {
  jobs.forEach((job, index) => {
    const before = performance.now();
    job();
    least[index] = Math.min(least[index], ((performance.now() - before) * 1e6) / packets.length);
  });
}
console.log([...least, peer.bytes].join(" "));
