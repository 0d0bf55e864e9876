import { Button, Code, CopyButton, Group, Stack, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { Check, Copy } from "lucide-react";
import type { ReactNode } from "react";

interface Question {
  title: string;
  body: string;
  verb: string;
}

/** Asks before something that cannot be undone. */
export function confirm({
  title,
  body,
  verb,
  onConfirm,
}: Question & { onConfirm: () => void }): void {
  modals.openConfirmModal({
    title,
    children: <Text>{body}</Text>,
    labels: { confirm: verb, cancel: "Cancel" },
    confirmProps: { color: "red" },
    groupProps: { gap: "xs" },
    onConfirm,
  });
}

/** Asks a question in a dialog. Resolves to true only if its `verb` button is pressed. */
export function ask({ title, body, verb, destroys }: Question & { destroys?: boolean }) {
  return new Promise<boolean>((resolve) =>
    modals.openConfirmModal({
      title,
      children: <Text>{body}</Text>,
      labels: { confirm: verb, cancel: "Cancel" },
      confirmProps: destroys ? { color: "red" } : {},
      groupProps: { gap: "xs" },
      onConfirm: () => resolve(true),
      onClose: () => resolve(false),
    }),
  );
}

export function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <Stack gap="xs" align="flex-start">
      <Code
        block
        w="100%"
        p="sm"
        className="verbatim"
        style={{ userSelect: "all", whiteSpace: "pre-wrap" }}
      >
        {text}
      </Code>
      {/* Browsers give a page on plain http no clipboard. One click still selects the text. */}
      {window.isSecureContext && (
        <CopyButton value={text}>
          {({ copied, copy }) => (
            <Button
              variant="default"
              size="xs"
              leftSection={copied ? <Check /> : <Copy />}
              onClick={copy}
            >
              {copied ? "Copied" : `Copy ${label}`}
            </Button>
          )}
        </CopyButton>
      )}
    </Stack>
  );
}

/**
 * Shows a secret that the server will never show again. A click outside does not close the dialog.
 */
export function showOnce(title: string, advice: string, content: ReactNode): void {
  const id = modals.open({
    title,
    size: "lg",
    closeOnClickOutside: false,
    children: (
      <Stack>
        <Text>
          <b>Copy it now: it is shown only once.</b> {advice}
        </Text>
        {content}
        <Group justify="flex-end">
          <Button onClick={() => modals.close(id)}>Done</Button>
        </Group>
      </Stack>
    ),
  });
}
