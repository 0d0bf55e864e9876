import { toJsonString } from "@bufbuild/protobuf";
import { WidgetConfigSchema, type WidgetConfig } from "@citewell/client/widget_pb";
import { Group, Paper, SegmentedControl, Title } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { options, TYPING_PAUSE_MS } from "../ui/filters";
import { WidgetFrame } from "./widget-frame";

const VIEWS = options({ inline: "Chat", floating: "Button" });

export function Preview({ config }: { config: WidgetConfig }) {
  const [mode, setMode] = useState<"inline" | "floating">("inline");
  const [settled] = useDebouncedValue(
    toJsonString(WidgetConfigSchema, config, { useProtoFieldName: true }),
    TYPING_PAUSE_MS,
  );
  return (
    <Paper
      component="section"
      withBorder
      bg="var(--sunken)"
      p={{ base: "xs", sm: "md" }}
      pos="sticky"
      top={24}
    >
      <Group justify="space-between" mb="sm" pl={4}>
        <Title order={2}>Live preview</Title>
        <SegmentedControl
          aria-label="What the preview shows"
          size="xs"
          data={VIEWS}
          value={mode}
          onChange={(view) => setMode(view as typeof mode)}
        />
      </Group>
      <WidgetFrame
        title="Live preview"
        mode={mode}
        config={settled}
        h="clamp(420px, 100dvh - 230px, 640px)"
      />
    </Paper>
  );
}
