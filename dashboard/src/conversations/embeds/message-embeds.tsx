import type { Embed } from "@citewell/client/embed_pb";
import { EmbedStatus, type EmbedReference } from "@citewell/client/embed_reference_pb";
import { Anchor, Stack } from "@mantine/core";
import { useInViewport } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Hint } from "../../ui/bits";
import { Loaded } from "../../ui/loaded";
import { EmbedCard } from "./embed-card";
import { fromJson, listOf } from "./fields";
import { readEmbeds } from "./reading";

const UNFINISHED: Partial<Record<EmbedStatus, string>> = {
  [EmbedStatus.UNSPECIFIED]: "A result here has been deleted.",
  [EmbedStatus.PROCESSING]: "Results are still being prepared.",
  [EmbedStatus.ERROR]: "The results could not be prepared.",
  [EmbedStatus.CANCELLED]: "The visitor cancelled the results.",
};

/** What the visitor saw beside a message, and on request the rest of what was found. */
export function MessageEmbeds({ references }: { references: EmbedReference[] }) {
  return references.map(({ embedId, status }) =>
    status === EmbedStatus.FINISHED ? (
      <Results key={embedId} embedId={embedId} />
    ) : (
      <Hint key={embedId}>{UNFINISHED[status]}</Hint>
    ),
  );
}

/** A skill's children, or else the embed itself as the only card. */
async function readResults(embedId: string, signal: AbortSignal) {
  const found = await readEmbeds([embedId], signal);
  const [parent] = found;
  if (parent?.opened?.type !== "app_skill_use") return { cards: found, others: [] };
  const cardIds = listOf(fromJson(parent.opened.textPreview).cards);
  const isCard = (child: Embed) => cardIds.includes(child.embedId);
  const children = await readEmbeds(parent.embedIds, signal);
  return { cards: children.filter(isCard), others: children.filter((child) => !isCard(child)) };
}

function Results({ embedId }: { embedId: string }) {
  const { ref, inViewport } = useInViewport();
  const [showsAll, setShowsAll] = useState(false);
  const query = useQuery({
    queryKey: ["embeds", { embedId }],
    queryFn: ({ signal }) => readResults(embedId, signal),
    enabled: inViewport,
    staleTime: 60_000,
  });
  return (
    <Stack ref={ref} gap="xs">
      {query.isEnabled || query.isFetched ? (
        <Loaded query={query}>
          {({ cards, others }) => (
            <>
              {[...cards, ...(showsAll ? others : [])].map((embed) => (
                <EmbedCard key={embed.embedId} embed={embed} />
              ))}
              {others.length > 0 && (
                <Anchor
                  component="button"
                  size="xs"
                  mih={24}
                  w="fit-content"
                  aria-expanded={showsAll}
                  onClick={() => setShowsAll(!showsAll)}
                >
                  {showsAll
                    ? "Show fewer results"
                    : `Show all results (${cards.length + others.length})`}
                </Anchor>
              )}
            </>
          )}
        </Loaded>
      ) : (
        <Hint>Results</Hint>
      )}
    </Stack>
  );
}
