import { ReviewStatus, type ReviewItem } from "@citewell/client/review_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Group, Paper, Stack } from "@mantine/core";
import { useState } from "react";
import { Link, useParams } from "react-router";
import { Admin } from "../api/clients";
import { Reply } from "../conversations/reply";
import { useProjectPath } from "../shell/context";
import { DataTable } from "../ui/data-table";
import { LoadedPage } from "../ui/loaded";
import { Page, Section } from "../ui/page";
import { RowLink, Status, type StatusLook } from "../ui/primitives";
import { Correction, ItemActions } from "./item-actions";
import { AskedAfter, Comment, isSealed, Reasons, SuggestedFix } from "./item-parts";

const CLOSED: Partial<Record<ReviewStatus, StatusLook>> = {
  [ReviewStatus.FIXED]: ["Fixed. It comes back if a visitor has trouble again.", "good"],
  [ReviewStatus.DISMISSED]: ["Dismissed", "plain"],
};

export default function ReviewItemPage() {
  const query = useQuery(Admin.getReviewItem, { reviewItemId: useParams().itemId });
  return (
    <LoadedPage title="Review" query={query}>
      {(item) => <Item item={item} />}
    </LoadedPage>
  );
}

function Item({ item }: { item: ReviewItem }) {
  const path = useProjectPath();
  const [isCorrecting, setCorrecting] = useState(false);
  const { reply, comments, wordings, gapId, status } = item;
  const link = (to: string, text: string) => (
    <Anchor component={Link} to={path(to)} flex="none">
      {text}
    </Anchor>
  );
  return (
    <Page
      narrow
      title={item.question}
      description={<Reasons item={item} />}
      back={{ to: path("review"), label: "Review" }}
      actions={<ItemActions item={item} onCorrect={() => setCorrecting(true)} />}
    >
      {CLOSED[status] && <Status look={CLOSED[status]} />}
      <SuggestedFix item={item} />
      {comments.length > 0 && (
        <Section title="What visitors said">
          <Paper withBorder p="md">
            <Stack gap="sm">
              {comments.map(({ text, conversationId }, place) => (
                <Group key={place} justify="space-between" wrap="nowrap" align="flex-start">
                  <Comment text={text} />
                  {link(`conversations/${conversationId}`, "Conversation")}
                </Group>
              ))}
            </Stack>
          </Paper>
        </Section>
      )}
      {reply && (
        <Section title="The reply that was given">
          <Reply
            message={{ ...reply, feedback: undefined, embeds: [] }}
            isSealed={isSealed(item)}
            action={link(`conversations/${item.conversationId}`, "Open the conversation")}
          />
        </Section>
      )}
      <Section
        title="How it was asked"
        description="Each wording opens the latest conversation that used it."
        actions={gapId && link(`gaps/${gapId}`, "Open its knowledge gap")}
      >
        <DataTable
          label="Wordings"
          rows={wordings}
          columns={[
            {
              title: "Wording",
              cell: (wording) =>
                wording.messageId ? (
                  <>
                    <RowLink to={path(`conversations/${wording.conversationId}`)}>
                      {wording.question}
                    </RowLink>
                    <AskedAfter wording={wording} />
                  </>
                ) : (
                  <span className="verbatim">Searched for “{wording.question}”</span>
                ),
            },
          ]}
        />
      </Section>
      {isCorrecting && <Correction item={item} onDone={() => setCorrecting(false)} />}
    </Page>
  );
}
