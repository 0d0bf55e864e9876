import { Button, CloseButton, Group, Text, type ButtonProps } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { MessageCircle } from "lucide-react";
import { useEffect } from "react";
import { Admin } from "../api/clients";
import { reload } from "../api/queries";
import { Loaded } from "../ui/loaded";
import { mountWidget } from "./mount";
import { usePreviewKey } from "./preview-key";

const showNewConversations = () => void reload(Admin.listConversations, Admin.getConversation);

export function TestBotButton({
  isOpen,
  ...button
}: ButtonProps & { isOpen: boolean; onClick: () => void }) {
  return (
    <Button variant="default" leftSection={<MessageCircle />} aria-expanded={isOpen} {...button}>
      Test the assistant
    </Button>
  );
}

/** The project's widget, in a panel beside the screen. What it is asked counts as a test. */
export function TestBot({ onClose }: { onClose: () => void }) {
  const query = usePreviewKey("test-bot");
  const key = query.data;
  useEffect(() => {
    if (!key) return undefined;
    const unmount = mountWidget(window, { key, mode: "inline", target: "#test-bot-chat" });
    // Opening an inline widget only moves the focus to it.
    (window.Citewell ??= []).push(["open"]);
    return unmount;
  }, [key]);
  useWindowEvent("citewell:answer", showNewConversations);
  useWindowEvent("citewell:refusal", showNewConversations);
  return (
    <aside id="test-bot" aria-label="Test bot">
      <Group justify="space-between" wrap="nowrap" pl={4}>
        <Text size="xs" c="dimmed">
          What you ask here is marked as a test.
        </Text>
        <CloseButton aria-label="Close the test bot" onClick={onClose} />
      </Group>
      <Loaded query={query}>{() => <div id="test-bot-chat" />}</Loaded>
    </aside>
  );
}
