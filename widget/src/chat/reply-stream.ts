import type { ChatEvent } from "@citewell/client/chat_service_pb";
import { unlessSilent } from "./silence.js";

interface ReplyStream {
  open: (signal: AbortSignal) => AsyncIterable<ChatEvent>;
  /** Stops the reply on the server, which a closed stream does not. */
  stop: (messageId: string) => Promise<unknown>;
  /** The reply's id, unless the stream's first event is to bring it. */
  messageId?: string;
  firstEventMs?: number;
}

/** Yields a reply's events. Aborting the signal stops the reply, and silence ends the stream. */
export async function* replyEvents(stream: ReplyStream, signal: AbortSignal) {
  signal.throwIfAborted();
  const call = new AbortController();
  const events = stream.open(call.signal)[Symbol.asyncIterator]();
  const first = events.next();
  const close = async () => {
    try {
      // A visitor can press Stop before the reply's id has come.
      const messageId = stream.messageId ?? idIn(await unlessSilent(first));
      if (messageId) await stream.stop(messageId);
    } finally {
      call.abort();
    }
  };
  // If the request to stop fails, the server still ends the reply once nobody follows it.
  const onAbort = () => void close().catch(() => {});
  signal.addEventListener("abort", onAbort);
  try {
    let step = await unlessSilent(first, signal, stream.firstEventMs);
    for (; !step.done; step = await unlessSilent(events.next(), signal)) yield step.value;
  } catch (error) {
    if (!signal.aborted) call.abort();
    throw error;
  } finally {
    signal.removeEventListener("abort", onAbort);
  }
}

function idIn(step: IteratorResult<ChatEvent>): string {
  const event = step.done ? undefined : step.value.event;
  return event?.case === "conversation" ? event.value.messageId : "";
}
