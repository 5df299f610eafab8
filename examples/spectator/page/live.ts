import type { Receiver, Timeline } from "pack-client";

import { Entity } from "./generated/index.js";
import { type Scene, TICKS_A_SECOND } from "./scene.js";

/** Follows the match on the server. */
export class Live {
  readonly #socket: WebSocket;
  #world: { receiver: Receiver<Entity>; timeline: Timeline<Entity> } | undefined;
  /** The time and the size of each packet in the last second. */
  #recent: [number, number][] = [];

  constructor(url: string, onClose: () => void) {
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onclose = onClose;
    this.#socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      this.#read(data);
    };
  }

  #read(message: ArrayBuffer): void {
    // The first message is the server's schema.
    if (!this.#world) {
      const receiver = Entity.receiver({ peer: message });
      this.#world = { receiver, timeline: receiver.timeline(TICKS_A_SECOND) };
      return;
    }
    this.#world.receiver.read(message);
    this.#world.timeline.observe();
    this.#socket.send(this.#world.receiver.ack());
    this.#recent = [...this.#lastSecond(), [performance.now(), message.byteLength]];
  }

  #lastSecond(): [number, number][] {
    return this.#recent.filter(([time]) => time > performance.now() - 1000);
  }

  get bytesASecond(): number {
    return this.#lastSecond().reduce((sum, [, bytes]) => sum + bytes, 0);
  }

  scene(): Scene | undefined {
    const timeline = this.#world?.timeline;
    const tick = timeline?.tickToDraw();
    return timeline && tick !== undefined
      ? { tick, entities: timeline.entitiesAt(tick) }
      : undefined;
  }
}
