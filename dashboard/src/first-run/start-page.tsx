import "./steps.css";
import { Anchor, Center, Text, ThemeIcon, VisuallyHidden } from "@mantine/core";
import { Check } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import type { Asked } from "../../../widget/src/page/api";
import { Admin } from "../api/clients";
import { useIngestion } from "../api/ingestion";
import { reload, useList } from "../api/queries";
import { isLivePublishable, useKeys } from "../embed/keys";
import { ScriptTag } from "../embed/script-tag";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { ReadOnly } from "../ui/notices";
import { Card, Page } from "../ui/page";
import { WidgetFrame } from "../widget/widget-frame";
import { AddContent } from "./add-content";

export default function StartPage() {
  const mayStart = useMay()(Admin.createApiKey);
  return (
    <Page title="Get started" description="Three steps to an assistant on your site.">
      {mayStart ? <Steps /> : <ReadOnly />}
    </Page>
  );
}

function Steps() {
  const progress = useIngestion(useProject().id);
  const hasContent = !!progress?.ready;
  const hasTag = !!useKeys().data?.some(isLivePublishable);
  return (
    <div className="steps">
      <Card
        title="Add your content"
        description="The assistant answers from this, and from nothing else."
        mark={<Mark number={1} isDone={hasContent} />}
      >
        <AddContent progress={progress} />
      </Card>
      <TryQuestion hasContent={hasContent} />
      <Card
        title="Put it on your site"
        description="Paste the tag into each page, in the head or the body."
        mark={<Mark number={3} isDone={hasTag} />}
      >
        <ScriptTag />
      </Card>
    </div>
  );
}

function TryQuestion({ hasContent }: { hasContent: boolean }) {
  const path = useProjectPath();
  const [asked, setAsked] = useState<Asked>();
  const earlier = useList(Admin.listConversations, { projectId: useProject().id, pageSize: 1 });
  const noteReply = (reply: Asked) => {
    setAsked(reply);
    void reload(Admin.listConversations);
  };
  const why = asked && (
    <Anchor component={Link} to={path(`conversations/${asked.conversationId}/${asked.messageId}`)}>
      Why did it say that?
    </Anchor>
  );
  return (
    <Card
      title="Try a question"
      description={why ?? "This is the chat that your visitors will see."}
      mark={<Mark number={2} isDone={!!asked || !!earlier.data?.length} />}
    >
      {hasContent ? (
        <WidgetFrame title="Try a question" mode="inline" onReply={noteReply} h={540} />
      ) : (
        <Center bg="var(--sunken)" bdrs="lg" p="xl" h={{ md: 440 }}>
          <Text c="dimmed" ta="center">
            The chat appears here once a document is ready.
          </Text>
        </Center>
      )}
    </Card>
  );
}

function Mark({ number, isDone }: { number: number; isDone: boolean }) {
  return (
    <ThemeIcon variant={isDone ? "filled" : "default"} radius="xl" size={24} fz="xs" fw={600}>
      {isDone ? (
        <>
          <Check />
          <VisuallyHidden>Done</VisuallyHidden>
        </>
      ) : (
        number
      )}
    </ThemeIcon>
  );
}
