import { Alert, Paper, Stack, Text, ThemeIcon } from "@mantine/core";
import { CircleAlert, Lock, TriangleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  title?: string;
  children: ReactNode;
}

export function Problem(props: Props) {
  return <Alert color="red" icon={<CircleAlert color="var(--bad)" />} {...props} />;
}

export function Caution(props: Props) {
  return (
    <Alert
      role="status"
      color="yellow"
      icon={<TriangleAlert color="var(--caution)" />}
      {...props}
    />
  );
}

export function Empty({
  icon: Icon,
  title,
  action,
  children,
}: Props & { icon: LucideIcon; action?: ReactNode }) {
  return (
    <Paper withBorder py={48} px="lg">
      <Stack align="center" gap={4} ta="center">
        <ThemeIcon variant="default" size={36} mb={8}>
          <Icon />
        </ThemeIcon>
        <Text fw={600}>{title}</Text>
        <Text c="dimmed" maw={420} mb={action ? "sm" : 0}>
          {children}
        </Text>
        {action}
      </Stack>
    </Paper>
  );
}

export function ReadOnly({ needs = "an editor or an owner" }: { needs?: string }) {
  return (
    <Alert role="note" color="gray" icon={<Lock />}>
      Only {needs} can make changes here.
    </Alert>
  );
}
