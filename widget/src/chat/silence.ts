import { ChatError } from "./failure.js";

/** A server that works sends at least a heartbeat every 5 seconds. */
const SILENCE_MS = 30_000;

/** Waits for the server. Rejects as soon as the signal aborts, or the server stays silent. */
export function unlessSilent<Result>(
  waiting: Promise<Result>,
  signal?: AbortSignal,
  limitMs = SILENCE_MS,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    const fail = () => {
      end();
      reject(new ChatError("network"));
    };
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", fail);
    };
    const timer = setTimeout(fail, signal?.aborted ? 0 : limitMs);
    signal?.addEventListener("abort", fail);
    waiting.finally(end).then(resolve, reject);
  });
}
