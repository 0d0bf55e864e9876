import { Anchor, Box, Group, Paper, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { asLastSeen } from "./url-state";

interface Heading {
  title: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** Stands before the title. */
  mark?: ReactNode;
  children?: ReactNode;
}

function Header({ title, description, actions, mark, order }: Heading & { order: 1 | 2 }) {
  return (
    <Group justify="space-between" align="flex-start" gap="sm">
      {mark}
      <Box flex="1 1 200px" miw={0}>
        <Title order={order} className="verbatim" lineClamp={3}>
          {title}
        </Title>
        {description && (
          <Text component="div" c="dimmed" mt={order === 1 ? 4 : 2}>
            {description}
          </Text>
        )}
      </Box>
      {actions && <Group gap="xs">{actions}</Group>}
    </Group>
  );
}

interface PageProps extends Heading {
  back?: { to: string; label: string };
  /** For a form or for reading, where long lines tire. */
  narrow?: boolean;
}

export function Page({ back, narrow, children, ...heading }: PageProps) {
  useDocumentTitle(`${heading.title} · Citewell`);
  return (
    <Stack gap="lg" maw={narrow ? 780 : undefined}>
      <div>
        {back && (
          <Anchor
            component={Link}
            to={asLastSeen(back.to)}
            c="dimmed"
            display="inline-flex"
            mb={6}
            ml={-4}
            mih={24}
            style={{ alignItems: "center", gap: 2 }}
          >
            <ChevronLeft /> {back.label}
          </Anchor>
        )}
        <Header {...heading} order={1} />
      </div>
      {children}
    </Stack>
  );
}

/** A titled part of a page, whose content brings its own frame. */
export function Section({ children, ...heading }: Heading) {
  return (
    <Stack component="section" gap="sm" miw={0}>
      <Header {...heading} order={2} />
      {children}
    </Stack>
  );
}

/** A titled part of a page, in a frame. */
export function Card({ children, ...heading }: Heading) {
  return (
    <Paper component="section" withBorder p={{ base: "md", sm: "lg" }} miw={0}>
      <Stack>
        <Header {...heading} order={2} />
        {children}
      </Stack>
    </Paper>
  );
}
