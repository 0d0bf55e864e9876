import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import { useNavigate } from "react-router";
import { asLastSeen } from "../ui/url-state";
import { messageOf } from "./errors";
import { reload } from "./queries";

/** A browser opens six connections to a host, and other tabs need some. */
const PARALLEL_CALLS = 3;
const FAILURES_NAMED = 5;

export function announce(message: string): void {
  notifications.show({ message, color: "green", role: "status" });
}

export function warn(title: string, message: string): void {
  notifications.show({ title, message, color: "red", autoClose: false });
}

/**
 * Runs a change that needs no form, reports how it went, and refreshes the screen. Until then it
 * ignores a request for the same change.
 */
export function useAction<Input = void, Result = unknown>(
  act: (input: Input) => Promise<Result>,
  done?: string,
) {
  const running = useRef(new Set<Input>());
  const mutation = useMutation({
    mutationFn: act,
    onSuccess: () => done && announce(done),
    onError: (error) => warn("That did not work", messageOf(error)),
    onSettled: (_result, _error, input) => reload().finally(() => running.current.delete(input)),
  });
  const start = mutation.mutate;
  const mutate = useCallback(
    (...call: Parameters<typeof start>) => {
      const input = call[0] as Input;
      if (running.current.has(input)) return;
      running.current.add(input);
      start(...call);
    },
    [start],
  );
  return { ...mutation, mutate };
}

/** Deletes the screen's subject, and navigates away before any query can fetch it again. */
export function useDeletion(remove: () => Promise<unknown>, then: string, done: string) {
  const navigate = useNavigate();
  return useAction(async () => {
    await remove();
    await navigate(asLastSeen(then), { replace: true, flushSync: true });
  }, done);
}

/**
 * Runs an action on each item, a few at a time. Reports a summary, and returns those that failed.
 */
export async function actOnEach<Item>(
  items: Item[],
  act: (item: Item) => Promise<unknown>,
  { nameOf, done }: { nameOf: (item: Item) => string; done?: string },
): Promise<Item[]> {
  const waiting = items.values();
  const failures = new Map<Item, string>();
  const work = async () => {
    for (const item of waiting)
      await act(item).catch((error) => failures.set(item, `${nameOf(item)}: ${messageOf(error)}`));
  };
  await Promise.all(Array.from({ length: PARALLEL_CALLS }, work));
  const lines = [...failures.values()].slice(0, FAILURES_NAMED);
  if (failures.size > FAILURES_NAMED) lines.push(`And ${failures.size - FAILURES_NAMED} more.`);
  if (failures.size) warn(`${failures.size} of ${items.length} failed`, lines.join("\n"));
  else if (done) announce(done);
  return [...failures.keys()];
}
