/** Follows the placeholders of one conversation on one stream, which resumes where it broke off. */
import type { EmbedReference } from "@citewell/client/embed_reference_pb";
import { Code } from "@connectrpc/connect";
import { hasCode } from "../core/failure.js";
import { isPending } from "./records.js";
import type { Remote } from "./remote.js";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 15_000;
/** As for a revoked key or an expired identity. Waiting mends none of them. */
const REFUSALS = [Code.Unauthenticated, Code.PermissionDenied, Code.InvalidArgument];

interface Waiter {
  embedId: string;
  /** Gets nothing if the embed is gone. */
  onEnd: (reference?: EmbedReference) => void;
  onRefused?: () => void;
}

export class Watch {
  private readonly waiters = new Set<Waiter>();
  private readonly ended = new Map<string, EmbedReference>();
  private changeNumber = 0;
  private running?: AbortController;

  constructor(
    private readonly remote: Remote,
    private readonly conversationId: string,
  ) {}

  /** Calls back once, when the embed is no longer processing, unless the signal comes first. */
  follow(embedId: string, onEnd: Waiter["onEnd"], signal: AbortSignal, onRefused?: () => void): void {
    if (signal.aborted) return;
    if (this.ended.has(embedId)) return onEnd(this.ended.get(embedId));
    const waiter = { embedId, onEnd, onRefused };
    this.waiters.add(waiter);
    signal.addEventListener("abort", () => this.remove(waiter));
    if (!this.running) void this.run((this.running = new AbortController()).signal);
  }

  private async run(signal: AbortSignal): Promise<void> {
    for (let pause = FIRST_PAUSE_MS; !signal.aborted;) {
      const early = [...this.waiters];
      const hasEnded = await this.listen(signal).catch((error: unknown) => {
        if (!signal.aborted && hasCode(error, ...REFUSALS)) this.giveUp();
        return hasCode(error, Code.NotFound);
      });
      if (hasEnded) {
        // Nothing is processing now, so those that it has not told of do not exist.
        for (const waiter of early) this.end(waiter);
      } else {
        await new Promise((resume) => setTimeout(resume, pause));
        pause = Math.min(pause * 2, LONGEST_PAUSE_MS);
      }
    }
  }

  /** False if the stream failed or was cut short. */
  private async listen(signal: AbortSignal): Promise<boolean> {
    const request = { conversationId: this.conversationId, afterChangeNumber: this.changeNumber };
    for await (const { event, changeNumber } of this.remote.embeds.watchEmbeds(request, {
      signal,
    })) {
      if (event.case === "done") return true;
      if (event.case !== "embed") continue;
      this.changeNumber = changeNumber;
      const reference = event.value;
      if (isPending(reference.status)) continue;
      this.ended.set(reference.embedId, reference);
      for (const waiter of [...this.waiters])
        if (waiter.embedId === reference.embedId) this.end(waiter, reference);
    }
    return false;
  }

  private giveUp(): void {
    for (const waiter of [...this.waiters]) if (this.remove(waiter)) waiter.onRefused?.();
  }

  private end(waiter: Waiter, reference?: EmbedReference): void {
    if (this.remove(waiter)) waiter.onEnd(reference);
  }

  private remove(waiter: Waiter): boolean {
    const wasWaiting = this.waiters.delete(waiter);
    if (this.waiters.size === 0) {
      this.running?.abort();
      this.running = undefined;
    }
    return wasWaiting;
  }
}
