import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import test from "node:test";

import { liveObjects, type PackType, type ReceiverOptions } from "pack-client";

import { Chat, Entity, Input, OldEntity, Pose } from "./game/index.js";
import { damaged, failure, file, hex, listed, rows, unhex } from "./support.js";

function follow<T>(type: PackType<T>, run: string, options: ReceiverOptions = {}) {
  using receiver = type.receiver({ ...options, connection: 77 });
  using timeline = receiver.timeline(64, { extrapolate: 0.125 });
  const byChanges = new Map<bigint, T>();
  for (const [index, [now, packet, applied, ack, entities, rejected, tick, drawn]] of rows(
    run,
  ).entries()) {
    for (const bad of index % 40 === 39 ? damaged(unhex(packet)) : []) {
      assert.throws(() => receiver.read(bad), failure("unrecognized"));
    }
    assert.equal(String(receiver.read(unhex(packet))), applied);
    assert.deepEqual(
      [hex(receiver.ack()), listed(type, receiver), receiver.rejections().length],
      [ack, entities, Number(rejected)],
    );
    for (const change of receiver.changes) {
      assert.equal(byChanges.has(change.id), change.kind !== "spawned");
      if (change.kind === "despawned")
        assert(byChanges.delete(change.id) && change.cause === "died");
      else
        assert.equal(
          byChanges.set(change.id, change.value).get(change.id),
          receiver.get(change.id),
        );
    }
    timeline.observe(Number(now));
    assert.equal(timeline.tickToDraw(Number(now)), Number(tick));
    assert.equal(listed(type, timeline.entitiesAt(Number(tick))), drawn);
    assert.deepEqual(timeline.at(1, Number(tick)), timeline.entitiesAt(Number(tick)).get(1n));
  }
  const { tick = 0, roundTrip = 0, loss } = receiver.status();
  assert(tick > 190 && roundTrip > 1 && loss > 0 && (receiver.updatedAt(1) ?? 0) > 180);
  receiver.reset();
  assert.deepEqual([receiver.size, receiver.changes.length], [0, byChanges.size]);
}

test("it follows a lossy run with pieces as Rust does", () => follow(Entity, "plain.run"));

test("and one of another version, with a model", () =>
  follow(OldEntity, "patched.run", { peer: Entity.schema, model: file("Entity.model") }));

test("it translates messages, and refuses damaged schemas", () => {
  using translator = OldEntity.translator(Entity.schema);
  const pose = Pose.decode(file("header.message"));
  assert.throws(
    () => translator.decode(Entity.encode({ kind: "Drone", value: 1 })),
    failure("incompatible"),
  );
  assert.deepEqual(
    translator.decode(Entity.encode({ kind: "Ship", pose, shield: 1, wheels: [0, 0, 0, 0, 0, 0] })),
    { kind: "Ship", pose },
  );
  assert.throws(() => Input.receiver({ peer: Pose.schema }), failure("incompatible"));
  for (const peer of damaged(Entity.schema)) {
    assert.throws(() => OldEntity.receiver({ peer }), failure("schema"));
  }
});

test("a Rust server reads its inputs under loss", async () => {
  const server = spawn(process.env.SERVER ?? "", { stdio: ["pipe", "pipe", "inherit"] });
  const acks = createInterface(server.stdout)[Symbol.asyncIterator]();
  using sender = Input.inputSender();
  for (let tick = 1; tick <= 200; tick++) {
    sender.push(tick, { stick: [tick / 256, -1], slot: Math.floor(tick / 7) % 10 });
    const packet = sender.write();
    assert(packet.length < 32, "acked inputs are dropped");
    if (tick % 3 === 0) continue;
    server.stdin.write(`${hex(packet)}\n`);
    const ack = (await acks.next()).value as string;
    assert.equal(sender.ack(unhex(`${ack}ffff`)), ack.length / 2);
  }
  assert.throws(() => sender.push(200, { stick: [0, 0], slot: 0 }), failure("argument"));
  assert.throws(() => sender.write(2), failure("shortBuffer"));
  server.stdin.end();
  assert.deepEqual(await once(server, "exit"), [0, null]);
});

test("it plays and seeks in another version's replay", () => {
  using replay = OldEntity.replay(file("match.replay"), Chat);
  assert.deepEqual([replay.ticks, replay.frameCount, replay.isTruncated], [[10, 98], 45, false]);
  assert.deepEqual(replay.header(Pose), Pose.decode(file("header.message")));
  for (const skipped of [0, 31]) {
    replay.seek(9 + 2 * skipped);
    for (const row of rows("match.frames").slice(skipped)) {
      const frame = replay.next();
      assert.deepEqual(
        frame && [String(frame.tick), listed(OldEntity, frame.entities), frame.events.join()],
        row,
      );
    }
    assert.equal(replay.next(), undefined);
  }
});

test("a damaged replay throws, and its other frames still play", () => {
  const frames = new Map(rows("match.frames").map(([tick, entities]) => [Number(tick), entities]));
  let playedAfterErrors = 0;
  for (const bytes of damaged(file("match.replay"), 61)) {
    try {
      using replay = OldEntity.replay(bytes);
      for (let calls = 0, errors = 0; calls < 50; calls++) {
        let frame;
        try {
          frame = replay.next();
        } catch (error) {
          assert(failure("file")(error) && ++errors < 3);
        }
        if (frame) assert.equal(listed(OldEntity, frame.entities), frames.get(frame.tick));
        if (frame && errors > 0) playedAfterErrors++;
      }
    } catch (error) {
      assert(failure("file")(error), error as Error);
    }
  }
  assert(playedAfterErrors > 0);
});

test("a million objects leak nothing, and one that is disposed of throws", async () => {
  const { liveEngine } = await import(
    new URL("engine.js", import.meta.resolve("pack-client")).href
  );
  const [receiver, replay, peer] = [Input.receiver(), file("match.replay"), Input.schema];
  const makers = [
    () => Input.receiver(),
    () => Input.inputSender(),
    () => Input.translator(peer),
    () => receiver.timeline(60),
  ];
  const cycle = (count: number) => {
    for (let i = 0; i < count; i++) (i % 1001 ? makers[i % 4]() : Entity.replay(replay)).dispose();
    return [liveObjects(), liveEngine.call.memory.buffer.byteLength];
  };
  assert.deepEqual(cycle(10_000), cycle(1_000_000));
  receiver.dispose();
  receiver.dispose();
  assert.throws(() => receiver.ack(), failure("handle"));
});
