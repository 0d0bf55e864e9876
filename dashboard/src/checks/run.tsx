import type { CheckProgress, CheckSummary } from "@citewell/client/check_pb";
import { Button, Group, Paper, Progress, Stack, Text } from "@mantine/core";
import { useThrottledCallback } from "@mantine/hooks";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { Admin, admin } from "../api/clients";
import { messageOf } from "../api/errors";
import { reload } from "../api/queries";
import { useProject } from "../shell/context";
import { count, plural } from "../ui/format";
import { Problem } from "../ui/notices";

const THROTTLE_MS = 1000;

const reloadChecks = () => reload(Admin.getCheckSummary, Admin.listChecks, Admin.getCheck);

/** Runs these checks, or all. Leaving the screen ends the run. */
export function useCheckRun(checkIds: string[] = []) {
  const projectId = useProject().id;
  const [progress, setProgress] = useState<CheckProgress>();
  const lifetime = useRef<AbortController>(undefined);
  const refresh = useThrottledCallback(() => void reloadChecks(), THROTTLE_MS);
  useEffect(() => () => lifetime.current?.abort(), []);

  const run = useMutation({
    mutationFn: async () => {
      const { signal } = (lifetime.current = new AbortController());
      setProgress(undefined);
      for await (const { event } of admin.runChecks({ projectId, checkIds }, { signal })) {
        if (event.case === "progress") setProgress(event.value);
        if (event.case === "check") refresh();
        if (event.case === "error") throw new Error(event.value.message);
        if (event.case === "done") return event.value;
      }
      throw new Error("The server closed the connection.");
    },
    onSettled: reloadChecks,
  });
  return {
    progress,
    isRunning: run.isPending,
    result: run.data,
    error: run.error,
    start: () => run.mutate(),
    stop: () => {
      lifetime.current?.abort();
      run.reset();
    },
  };
}

export type CheckRun = ReturnType<typeof useCheckRun>;

export function RunProgress({ run }: { run: CheckRun }) {
  const { progress, result, error } = run;
  if (error) return <Problem title="The run broke off">{messageOf(error)}</Problem>;
  if (!run.isRunning && !result) return null;
  const { finishedCount = 0, totalCount = 0, waiting = false } = progress ?? {};
  const doing = waiting ? "Waiting for a sync or indexing to end" : "Running";
  return (
    <Paper withBorder px="md" py="sm" bg="var(--sunken)">
      <Stack gap="xs">
        <Group gap="xs">
          {/* The count stays out of the live region, which would read out every step. */}
          <Text role="status" fw={500} flex={1}>
            {result ? outcomeOf(result) : `${doing}…`}
          </Text>
          {!result && (
            <>
              <Text c="dimmed" className="figure">
                {progress && `${count(finishedCount)} of ${count(totalCount)}`}
              </Text>
              <Button variant="default" size="xs" onClick={run.stop}>
                Stop
              </Button>
            </>
          )}
        </Group>
        {!result && (
          <Progress aria-label="Checks run" value={(100 * finishedCount) / (totalCount || 1)} />
        )}
      </Stack>
    </Paper>
  );
}

function outcomeOf({ passingCount, failingCount, errorCount, pendingCount }: CheckSummary) {
  const total = passingCount + failingCount + errorCount + pendingCount;
  return `In your last run, ${count(passingCount)} of ${plural(total, "check")} passed.`;
}
