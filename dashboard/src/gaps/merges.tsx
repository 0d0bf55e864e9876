import type { GapMergeSuggestion, KnowledgeGap } from "@citewell/client/knowledge_gap_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Box, Button, Divider, Group, Stack, Text } from "@mantine/core";
import { useId, type ReactNode } from "react";
import { Link, useNavigate } from "react-router";
import { useAction } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { plural } from "../ui/format";
import { Card } from "../ui/page";
import { Hint, When } from "../ui/primitives";

const SUGGESTIONS_SHOWN = 3;

/** The project's likeliest suggestions, or one gap's. As each is settled, the next one appears. */
export function SuggestedMerges({ shownGap }: { shownGap?: KnowledgeGap }) {
  const { data } = useQuery(Admin.listGapMergeSuggestions, {
    projectId: useProject().id,
    gapId: shownGap?.id,
    pageSize: SUGGESTIONS_SHOWN,
  });
  if (!useMay()(Admin.mergeKnowledgeGaps) || !data?.items.length) return null;
  const more = data.nextPageToken ? " More follow when these are settled." : "";
  return (
    <Card
      title="Suggested merges"
      description={`These may ask the same thing${shownGap ? " as this gap" : ""}.${more}`}
    >
      {data.items.map((suggestion) => (
        <Suggestion
          key={`${suggestion.gap?.id} ${suggestion.otherGap?.id}`}
          suggestion={suggestion}
          shownGap={shownGap}
        />
      ))}
    </Card>
  );
}

function Suggestion({
  suggestion: { gap, otherGap },
  shownGap,
}: {
  suggestion: GapMergeSuggestion;
  shownGap?: KnowledgeGap;
}) {
  const path = useProjectPath();
  const textId = useId();
  // A gap's own page keeps that gap, so that it does not vanish under the reader.
  const [kept, other] = shownGap?.id === otherGap?.id ? [otherGap, gap] : [gap, otherGap];
  const merge = useAction(
    () => admin.mergeKnowledgeGaps({ gapId: kept?.id, otherGapIds: [other?.id ?? ""] }),
    "Merged. You can undo it on the gap’s page.",
  );
  const decline = useAction(
    () => admin.declineGapMerge({ gapId: kept?.id, otherGapId: other?.id }),
    "Kept apart.",
  );
  const isBusy = merge.isPending || decline.isPending;
  return (
    <Row
      textId={textId}
      text={(shownGap ? [other] : [kept, other]).map((one) => (
        <Anchor
          key={one?.id}
          component={Link}
          to={path(`gaps/${one?.id}`)}
          className="verbatim"
          lineClamp={2}
          mih={24}
        >
          “{one?.question}”
        </Anchor>
      ))}
    >
      {(
        [
          ["Merge", merge],
          ["Keep apart", decline],
        ] as const
      ).map(([verb, action]) => (
        <RowButton key={verb} textId={textId} action={action} disabled={isBusy}>
          {verb}
        </RowButton>
      ))}
    </Row>
  );
}

/** The gaps that were merged into this one, each of which can be restored. */
export function MergedGaps({ gap }: { gap: KnowledgeGap }) {
  if (!gap.mergedGaps.length) return null;
  return (
    <Card title="Merged into this gap" description="Undoing a merge gives its questions back.">
      {gap.mergedGaps.map((merged) => (
        <Merged key={merged.id} gap={gap} merged={merged} />
      ))}
    </Card>
  );
}

function Merged({ gap, merged }: { gap: KnowledgeGap; merged: KnowledgeGap["mergedGaps"][0] }) {
  const path = useProjectPath();
  const navigate = useNavigate();
  const textId = useId();
  const undo = useAction(async () => {
    await admin.undoGapMerge({ gapId: gap.id, otherGapId: merged.id });
    // With no question of its own left, this gap may be gone.
    if (merged.occurrenceCount === gap.occurrenceCount)
      await navigate(path(`gaps/${merged.id}`), { replace: true, flushSync: true });
  }, "It is a gap of its own again.");
  return (
    <Row
      textId={textId}
      text={
        <>
          <Text className="verbatim" lineClamp={3}>
            {merged.question || "An answer whose questions were deleted"}
          </Text>
          <Hint>
            Asked {plural(merged.occurrenceCount, "time")}, merged <When time={merged.mergeTime} />
          </Hint>
        </>
      }
    >
      {useMay()(Admin.undoGapMerge) && (
        <RowButton textId={textId} action={undo}>
          Undo merge
        </RowButton>
      )}
    </Row>
  );
}

function Row({ textId, text, children }: { textId: string; text: ReactNode; children: ReactNode }) {
  return (
    <Stack gap="sm">
      <Divider />
      <Group justify="space-between" gap="xs">
        <Box id={textId} flex="1 1 220px" miw={0}>
          {text}
        </Box>
        <Group gap="xs">{children}</Group>
      </Group>
    </Stack>
  );
}

interface RowButtonProps {
  textId: string;
  action: { isPending: boolean; mutate: () => void };
  disabled?: boolean;
  children: string;
}

function RowButton({ textId, action, disabled, children }: RowButtonProps) {
  return (
    <Button
      size="xs"
      variant="default"
      aria-describedby={textId}
      loading={action.isPending}
      disabled={disabled && !action.isPending}
      // The next row takes this one's place, and would get the second click of a double click.
      onClick={({ detail }) => detail < 2 && action.mutate()}
    >
      {children}
    </Button>
  );
}
