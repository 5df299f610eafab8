import assert from "node:assert/strict";
import test from "node:test";

import { Chain, Chat, Input, Team, Zoo } from "./game/index.js";
import { failure, file } from "./support.js";

const zoo: Zoo = {
  class: 200,
  maxSpeed: -300,
  maxSpeed_: true,
  encode: 2n ** 64n - 1n,
  zoo: -(2n ** 127n),
  evil: "🦀",
  größe: 0.1,
  text: "\ufeffnaïve",
  bytes: Uint8Array.of(1, 2, 255),
  position: [1.5, -2, 8],
  grid: [
    [1, -2],
    [3, -4],
  ],
  maybe: [null, { some: null }, { some: 0 }],
  map: new Map([
    ["b", []],
    ["a", [7, 8]],
  ]),
  byOption: new Map([
    [4, "Red"],
    [null, '</script>"'],
  ]),
  byOrder: new Map([
    [{ kind: "Idle" }, 1],
    [{ kind: "Order", value: 2 }, 2],
    [{ kind: "Decode", kind_: 3, idle: true }, 3],
    [{ kind: "Move", item0: -1, item1: 1 }, 4],
  ]),
  teams: new Set(["Red", '</script>"']),
  pairs: [
    { first: 1, second: 2 },
    { first: "x", second: "" },
  ],
  tree: { children: [{ children: [] }] },
  chain: { next: { next: null } },
  kinds: [[9, false], {}],
  outcome: { kind: "Ok", value: { secs: 3n, nanos: 5 } },
  host: 258,
};

test("a value of every kind has the bytes that it has in Rust", () => {
  assert.deepEqual(Zoo.encode(zoo), file("zoo.message"));
  assert.deepEqual(Zoo.decode(file("zoo.message").buffer), zoo);
  assert.deepEqual(Zoo.snap({ ...zoo, position: [1.4, -2.1, 99] }), zoo);
  assert.equal(Team.decode(Team.encode("Red")), "Red");
  const long = ["x".repeat(300_000), ""];
  assert.deepEqual(Chat.decodeDelta(["x"], Chat.encodeDelta(["x"], long)), long);
});

test("nothing wraps, and each error names its field", () => {
  const faults: [object, string][] = [
    [{ class: 256 }, "class"],
    [{ maxSpeed: 0.5 }, "max_speed"],
    [{ encode: -1n }, "encode"],
    [{ encode: 1 }, "encode"],
    [{ text: "\ud800" }, "text"],
    [{ position: [0, NaN, 0] }, "position"],
    [{ position: [0, 0] }, "position"],
    [
      {
        grid: [
          [1, 2],
          [3, 400],
        ],
      },
      "grid[1]",
    ],
    [{ teams: new Set(["Green"]) }, "teams[0]"],
    [{ tree: undefined }, "tree.children"],
  ];
  for (const [fault, path] of faults) {
    assert.throws(() => Zoo.encode({ ...zoo, ...fault }), failure("invalid", path), path);
  }
  assert.throws(() => Input.encode({ stick: [0, 0], slot: 10 }), /"slot": 10 is/);
  const ring: Chain = { next: null };
  ring.next = ring;
  assert.throws(() => Chain.encode(ring), failure("limit"));
  assert.throws(() => Zoo.decode("text" as never), failure("argument"));
});
