import { Button, Group } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { NavigationType, useBlocker } from "react-router";
import { DiscardDialog } from "./discard-dialog";
import type { FormState } from "./use-server-form";

/** The Save bar at the end of a form. It stays in view while there are unsaved changes. */
export function SaveBar({ form }: { form: FormState }) {
  return (
    <Group gap="xs" className="save-bar" data-dirty={form.isDirty || undefined}>
      <Button type="submit" disabled={!form.isDirty} loading={form.isSaving}>
        Save changes
      </Button>
      {form.isDirty && (
        <Button variant="default" onClick={form.discard}>
          Discard
        </Button>
      )}
      <LeaveGuard isDirty={form.isDirty && !form.isSaving} />
    </Group>
  );
}

/** Asks before navigating away from unsaved changes. A screen can have only one. */
export function LeaveGuard({ isDirty }: { isDirty: boolean }) {
  const blocker = useBlocker(
    ({ currentLocation, nextLocation, historyAction }) =>
      isDirty &&
      currentLocation.pathname !== nextLocation.pathname &&
      // A screen is replaced when its subject is deleted, and then nothing is left to save to.
      historyAction !== NavigationType.Replace,
  );
  useWindowEvent("beforeunload", (event) => isDirty && event.preventDefault());
  return (
    <DiscardDialog
      opened={blocker.state === "blocked"}
      title="Leave without saving?"
      body="Your changes on this page will be lost."
      verb="Leave"
      onKeep={() => blocker.reset?.()}
      onDiscard={() => blocker.proceed?.()}
    />
  );
}
