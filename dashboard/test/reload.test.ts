import { QueryObserver } from "@tanstack/react-query";
import { expect, it, vi } from "vitest";
import { queryClient, reload } from "../src/api/queries";

vi.hoisted(() => vi.stubGlobal("location", { origin: "http://127.0.0.1" }));

it("shows a change that was made during a screen's first reading", async () => {
  let stored = "processing";
  const read = vi.fn(() => Promise.resolve(stored));
  const screen = new QueryObserver(queryClient, { queryKey: ["documents"], queryFn: read });
  const leave = screen.subscribe(() => {});
  expect(read).toHaveBeenCalledTimes(1);

  stored = "ready";
  await reload();
  expect(screen.getCurrentResult().data).toBe("ready");

  read.mockClear();
  await reload();
  expect(read).toHaveBeenCalledTimes(1);
  leave();
});
