export { type Bytes, init, liveObjects, type WasmSource } from "./engine.js";
export { PackError, type ErrorCode } from "./error.js";
export type { InputSender, InputSenderOptions } from "./input.js";
export type { Reader } from "./reader.js";
export type {
  Change,
  DespawnCause,
  Receiver,
  ReceiverOptions,
  ReceiverStatus,
  Rejection,
} from "./receiver.js";
export type { Frame, Replay } from "./replay.js";
export type { Timeline, TimelineOptions } from "./timeline.js";
export type { Translator } from "./translator.js";
export { PackType } from "./type.js";
export type { Writer } from "./writer.js";
