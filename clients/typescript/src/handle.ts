/// <reference lib="esnext.disposable" preserve="true" />

import { engine } from "./engine.js";

const forgotten = new FinalizationRegistry<number>((handle) => engine().call.pack_free(handle));

/** An object in the wasm module. Dispose of it; the garbage collector does so only late. */
export abstract class Handle {
  /** @internal */
  readonly handle: number;

  /** @internal */
  constructor(status: number) {
    this.handle = engine().check(status);
    forgotten.register(this, this.handle, this);
  }

  /** Frees it. A call that needs it then throws. */
  dispose(): void {
    if (forgotten.unregister(this)) engine().call.pack_free(this.handle);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
