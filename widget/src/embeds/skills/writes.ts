/** A call that writes, while it waits for the visitor to confirm or decline it. */
import { type EmbedReference, EmbedStatus } from "@citewell/client/embed_reference_pb";
import type { Context } from "../context.js";
import { type Cause, causeOf } from "../problems.js";
import type { Plain } from "../records.js";
import { type Decision, Refusal, type Unsent } from "../views/contract.js";

const TIME_TO_CONFIRM_MS = 15 * 60_000;
/** No watch stays open for it, and this browser's clock cannot be trusted to say when it expires. */
const RECHECK_MS = 20_000;
const CLOCK_SLACK_MS = 60_000;
const MEANINGS: Record<string, Cause> = { FAILED_PRECONDITION: "error" };

export class Write implements Decision {
  readonly expireTime: Date;
  isDeclined = false;

  /** `onMoved` is told once it no longer waits, whether because of this tab or not. */
  constructor(
    private readonly context: Context,
    readonly call: Plain,
    private readonly isPrivate: boolean,
    private readonly signal: AbortSignal,
    private readonly onMoved: (status: EmbedStatus) => void,
  ) {
    this.expireTime = new Date(call.time.getTime() + TIME_TO_CONFIRM_MS);
    const timer = setInterval(() => void this.recheck().catch(() => {}), RECHECK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  confirm(): Promise<void> {
    const { id: embedId, dataKey } = this.call;
    const request = { embedId, dataKey: this.isPrivate ? dataKey : undefined };
    return this.settle(this.context.remote.embeds.confirmEmbed(request));
  }

  decline(): Promise<void> {
    this.isDeclined = true;
    return this.settle(this.context.remote.embeds.cancelEmbed({ embedId: this.call.id }));
  }

  private async settle(reply: Promise<EmbedReference>): Promise<void> {
    const { status } = await reply.catch((error: unknown) => {
      this.isDeclined = false;
      throw new Refusal(this.context.words.problems[causeOf(error, MEANINGS)]);
    });
    this.note(status);
  }

  private async recheck(): Promise<void> {
    const [call] = await this.context.resolver.resolveCurrent([this.call.id]);
    this.note(call?.status ?? EmbedStatus.UNSPECIFIED);
  }

  private note(status: EmbedStatus): void {
    if (status !== EmbedStatus.WAITING && !this.signal.aborted) this.onMoved(status);
  }
}

/** The server calls both cancelled. `seen` is the write if this page has shown it waiting. */
export function whyUnsent({ time }: Plain, seen?: Write): Unsent {
  const isEarly = Date.now() < time.getTime() + TIME_TO_CONFIRM_MS - CLOCK_SLACK_MS;
  if (isEarly || seen?.isDeclined) return "declined";
  return seen ? "expired" : "unsent";
}
