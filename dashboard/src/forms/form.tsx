import { Alert, Button, Fieldset, Group, Stack, Text } from "@mantine/core";
import { useEffect, useRef, type ReactNode } from "react";
import { Problem } from "../ui/notices";
import type { FormState } from "./use-server-form";

interface Props {
  form: FormState;
  /** For a member whose role may only look. */
  readOnly?: boolean;
  children: ReactNode;
}

export function Form({ form, readOnly, children }: Props) {
  const element = useRef<HTMLFormElement>(null);
  // The cause may be a long way above the button that was pressed.
  useEffect(() => {
    if (form.error)
      element.current?.querySelector<HTMLElement>("[data-failure], [aria-invalid=true]")?.focus();
  }, [form.error]);

  return (
    <form
      ref={element}
      noValidate
      data-unsaved={form.isDirty}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!form.isSaving) form.save();
      }}
    >
      <Fieldset variant="unstyled" disabled={readOnly} miw={0}>
        <Stack>
          {form.problem && (
            <div tabIndex={-1} data-failure>
              {form.isConflict ? <Conflict form={form} /> : <Problem>{form.problem}</Problem>}
            </div>
          )}
          {children}
        </Stack>
      </Fieldset>
    </form>
  );
}

function Conflict({ form }: { form: FormState }) {
  return (
    <Alert color="yellow" title="Someone else changed this while you were editing">
      <Text size="sm">Nothing was saved, and what you typed is still here.</Text>
      <Group gap="xs" mt="sm">
        <Button variant="default" size="xs" onClick={form.loadTheirs}>
          Load their version
        </Button>
        <Button variant="default" size="xs" onClick={form.overwrite}>
          Overwrite with mine
        </Button>
      </Group>
    </Alert>
  );
}

export function Submit({
  form,
  onCancel,
  children,
}: {
  form: FormState;
  onCancel?: () => void;
  children: ReactNode;
}) {
  return (
    <Group gap="xs" justify={onCancel ? "flex-end" : "flex-start"}>
      {onCancel && (
        <Button variant="default" onClick={onCancel}>
          Cancel
        </Button>
      )}
      <Button type="submit" loading={form.isSaving}>
        {children}
      </Button>
    </Group>
  );
}
