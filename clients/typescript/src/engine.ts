// The wasm module, and the way of bytes into and out of it.

import { codeOf, PackError } from "./error.js";
import { Reader } from "./reader.js";

/** The functions of `pack.h`, and two for the module's memory. A pointer and a length are two numbers. */
interface Exports {
  memory: WebAssembly.Memory;
  pack_wasm_input(len: number): number;
  pack_wasm_result(): number;
  pack_error_path(): number;
  pack_error_cause(): number;
  pack_free(handle: number): number;
  pack_live_objects(): number;
  pack_schema_new(file: number, len: number): number;
  pack_encode(schema: number, value: number, len: number): number;
  pack_decode(schema: number, message: number, len: number): number;
  pack_decode_bulk(schema: number, bulk: number, len: number): number;
  pack_snap(schema: number, value: number, len: number): number;
  pack_encode_delta(schema: number, ...baselineAndValue: Pair): number;
  pack_decode_delta(schema: number, ...baselineAndDelta: Pair): number;
  pack_translator_new(schema: number, peer: number, len: number): number;
  pack_translator_decode(translator: number, message: number, len: number): number;
  pack_receiver_new(
    schema: number,
    ...peerModelAndOptions: [...Pair, number, number, bigint]
  ): number;
  pack_receiver_read(receiver: number, packet: number, len: number): number;
  pack_receiver_reset(receiver: number): number;
  pack_receiver_ack(receiver: number): number;
  pack_receiver_status(receiver: number): number;
  pack_receiver_updated_at(receiver: number, id: bigint): number;
  pack_receiver_rejections(receiver: number): number;
  pack_input_sender_new(
    schema: number,
    redundancy: number,
    maxInputBytes: number,
    connection: bigint,
  ): number;
  pack_input_sender_push(sender: number, tick: bigint, value: number, len: number): number;
  pack_input_sender_write(sender: number, budget: number): number;
  pack_input_sender_ack(sender: number, datagram: number, len: number): number;
  pack_input_sender_reset(sender: number): number;
  pack_timeline_new(
    receiver: number,
    ticksASecond: number,
    history: number,
    extrapolation: number,
  ): number;
  pack_timeline_observe(timeline: number, now: number): number;
  pack_timeline_tick_to_draw(timeline: number, now: number): number;
  pack_timeline_at(timeline: number, id: bigint, tick: number): number;
  pack_timeline_entities(timeline: number, tick: number): number;
  pack_replay_new(schema: number, eventSchema: number, file: number, len: number): number;
  pack_replay_summary(replay: number): number;
  pack_replay_header(replay: number, schema: number): number;
  pack_replay_next(replay: number): number;
  pack_replay_seek(replay: number, tick: bigint): number;
}

type Pair = [first: number, firstLen: number, second: number, secondLen: number];

/** A view of anything else, such as a `Uint16Array`, is refused. */
export type Bytes = Uint8Array | ArrayBuffer;

/** Where `pack.wasm` is, or its bytes. */
export type WasmSource = URL | string | ArrayBuffer | Uint8Array<ArrayBuffer>;

const USUAL_INPUT_BYTES = 1 << 16;

export function viewOf(bytes: Bytes): Uint8Array {
  if (bytes instanceof Uint8Array) return bytes;
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes);
  throw new PackError("argument", "", "expected a Uint8Array or an ArrayBuffer");
}

/** @internal */
export class Engine {
  #memory = new Uint8Array(0);
  #reader = new Reader(new ArrayBuffer(0));
  #input = 0;
  #inputBytes = 0;

  constructor(readonly call: Exports) {}

  /** Growing the memory empties all views of it. */
  #refresh(): void {
    if (this.#memory.length > 0) return;
    this.#memory = new Uint8Array(this.call.memory.buffer);
    this.#reader = new Reader(this.call.memory.buffer);
  }

  /** Copies bytes in for the next call, with room for `more` after them. */
  put(bytes: Bytes, more = 0): [pointer: number, len: number] {
    const view = viewOf(bytes);
    const needed = Math.max(view.length + more, USUAL_INPUT_BYTES);
    if (needed !== this.#inputBytes) {
      this.#input = needed < 2 ** 31 ? this.call.pack_wasm_input(needed) >>> 0 : 0;
      this.#inputBytes = this.#input ? needed : 0;
      if (!this.#input)
        throw new PackError("limit", "", `there is no memory for ${String(needed)} bytes`);
    }
    this.#refresh();
    this.#memory.set(view, this.#input);
    return [this.#input, view.length];
  }

  putBoth(first: Bytes, second: Bytes): Pair {
    const view = viewOf(second);
    const [pointer, len] = this.put(first, view.length);
    this.#memory.set(view, pointer + len);
    return [pointer, len, pointer + len, view.length];
  }

  /** Returns a call's status, or throws its error. */
  check(status: number): number {
    if (status >= 0) return status;
    const text = (len: number): string => new TextDecoder().decode(this.bytes(len));
    throw new PackError(
      codeOf(status),
      text(this.call.pack_error_path()),
      text(this.call.pack_error_cause()),
    );
  }

  /** A call's result, which is good until the next call. */
  result(status: number): Reader {
    this.check(status);
    this.#refresh();
    return this.#reader.moveTo(this.call.pack_wasm_result() >>> 0);
  }

  bytes(status: number): Uint8Array<ArrayBuffer> {
    return this.result(status).bytes(status);
  }
}

/** @internal */
export let liveEngine: Engine | undefined;

/** @internal */
export function engine(): Engine {
  if (!liveEngine) throw new PackError("argument", "", "await init() before using pack");
  return liveEngine;
}

async function download(url: URL | string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok)
    throw new PackError("argument", "", `cannot load ${String(url)}: ${String(response.status)}`);
  return response.arrayBuffer();
}

/** Loads the wasm module, from beside this file by default. Await it once before all else. */
export async function init(
  source: WasmSource = new URL("./pack.wasm", import.meta.url),
): Promise<void> {
  if (liveEngine) return;
  const code =
    source instanceof URL || typeof source === "string" ? await download(source) : source;
  const { exports } = (await WebAssembly.instantiate(code)).instance;
  liveEngine ??= new Engine(exports as unknown as Exports);
}

/** The number of objects in the module, each used type included. If it keeps rising, some are not disposed of. */
export function liveObjects(): number {
  return engine().call.pack_live_objects();
}
