import type { Analytics } from "@citewell/client/analytics_pb";
import { Anchor, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { useProjectPath } from "../shell/context";
import { RowLink } from "../ui/primitives";
import { count, plural } from "../ui/format";
import { Card } from "../ui/page";

/** Shows how documents are used. This does not depend on the period. */
export function ContentCards({ analytics }: { analytics: Analytics }) {
  const path = useProjectPath();
  const { documentCount, staleDocumentCount, neverCitedDocumentCount } = analytics;
  const link = (to: string, name: string) => (
    <Anchor component={Link} to={path(to)} aria-label={name}>
      All
    </Anchor>
  );
  return (
    <SimpleGrid cols={{ base: 1, md: 3 }} spacing="lg">
      <Card
        title="Most cited"
        description="By answers of all time."
        actions={link("documents?use=cited", "All cited")}
      >
        <Ranking
          empty="No answer has cited a document yet."
          rows={analytics.mostCitedDocuments.map((it) => ({
            to: path(`documents/${it.documentId}`),
            name: it.title,
            value: it.citationCount,
          }))}
        />
      </Card>
      <Card
        title="Never cited"
        description={`${count(neverCitedDocumentCount)} of ${plural(documentCount, "document")}.`}
        actions={link("documents?use=uncited", "All never cited")}
      >
        <Ranking
          empty="There is no unused document."
          rows={analytics.neverCitedDocuments.map((it) => ({
            to: path(`documents/${it.documentId}`),
            name: it.title,
          }))}
        />
      </Card>
      <Card
        title="Stale"
        description={`${count(staleDocumentCount)} of ${plural(documentCount, "document")}.`}
        actions={link("documents?use=stale", "All stale")}
      >
        <Text c="dimmed">
          {staleDocumentCount
            ? "Nobody has verified these for a long time, so they count for less in answers. Check each one and mark it as verified."
            : "No document is overdue for a check."}
        </Text>
      </Card>
    </SimpleGrid>
  );
}

function Ranking({
  rows,
  empty,
}: {
  rows: { to: string; name: string; value?: number }[];
  empty: string;
}) {
  if (!rows.length) return <Text c="dimmed">{empty}</Text>;
  const most = Math.max(1, ...rows.map(({ value = 0 }) => value));
  return (
    <Stack component="ol" gap={3} p={0} m={0}>
      {rows.map(({ to, name, value }) => (
        <Group component="li" key={to} wrap="nowrap" justify="space-between">
          <Text
            flex={1}
            truncate
            px={8}
            py={5}
            bdrs={4}
            style={{
              background: `linear-gradient(to right, var(--tint) ${((value ?? 0) / most) * 100}%, transparent 0)`,
            }}
          >
            <RowLink to={to}>{name}</RowLink>
          </Text>
          {value !== undefined && (
            <Text className="figure" miw={28} ta="right">
              {count(value)}
            </Text>
          )}
        </Group>
      ))}
    </Stack>
  );
}
