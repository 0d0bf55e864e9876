import { Group, Text } from "@mantine/core";

export function Logo() {
  return (
    <Group gap={8} wrap="nowrap">
      <img src="/static/favicon.svg" alt="" width={22} height={22} />
      <Text span size="md" fw={600}>
        Citewell
      </Text>
    </Group>
  );
}
