import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import test from "node:test";

import type { ErrorCode, PackType } from "pack-client";

import * as golden from "./golden/index.js";
import { failure, file, folder, hex, rows, unhex } from "./support.js";

const types = new Map(
  (Object.values(golden) as PackType<unknown>[]).map((type) => [hex(type.schema), type]),
);
const { Reader } = await import(new URL("reader.js", import.meta.resolve("pack-client")).href);

for (const name of readdirSync(`${folder}/golden`).filter((name) => name.endsWith(".vectors"))) {
  test(name, async (context) => {
    for (const row of rows(`golden/${name}`)) {
      const [schema, baseline, input, bytes, value, cause] = row;
      const type = types.get(hex(file(`golden/${schema}`))) as PackType<unknown> & {
        codec: { read(reader: unknown): unknown };
      };
      const built = (laidOut: string) => type.codec.read(new Reader(unhex(laidOut).buffer));
      const decode = () => {
        if (baseline === "-") return type.decode(unhex(bytes));
        if (baseline === "bulk") return type.decodeBulk(unhex(bytes));
        return type.decodeDelta(built(baseline), unhex(bytes));
      };
      try {
        if (value === "-")
          assert.throws(decode, failure(cause === "-" ? undefined : (cause as ErrorCode)));
        else assert.deepEqual(decode(), built(value));
        if (input !== "-" && baseline !== "bulk") {
          assert.equal(
            hex(
              baseline === "-"
                ? type.encode(built(input))
                : type.encodeDelta(built(baseline), built(input)),
            ),
            bytes,
          );
          assert.deepEqual(type.snap(built(input)), built(value));
        }
      } catch (error) {
        await context.test(row.join(" "), () => Promise.reject(error));
      }
    }
  });
}
