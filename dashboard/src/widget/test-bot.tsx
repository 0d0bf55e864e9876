import { Portal } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { useEffect } from "react";
import { Admin } from "../api/clients";
import { reload } from "../api/queries";
import { mountWidget } from "./mount";
import { usePreviewKey } from "./preview-key";

const showNewConversations = () => void reload(Admin.listConversations, Admin.getConversation);

/** The project's widget, in the corner of the dashboard. What it is asked counts as a test. */
export function TestBot() {
  const key = usePreviewKey("test-bot").data;
  useEffect(() => {
    if (!key) return undefined;
    return mountWidget(window, { key, mode: "floating", target: "#test-bot" });
  }, [key]);
  useWindowEvent("citewell:answer", showNewConversations);
  useWindowEvent("citewell:refusal", showNewConversations);
  return (
    <Portal>
      <aside id="test-bot" aria-label="Test bot" />
    </Portal>
  );
}
