import type { Chunk, Document } from "@citewell/client/document_pb";
import { Button, Group, NumberInput, Paper, Text } from "@mantine/core";
import { modals } from "@mantine/modals";
import { useState } from "react";
import { Ingest, ingest } from "../api/clients";
import { toNumber, toNumeric } from "../forms/fields";
import { Form, Submit } from "../forms/form";
import { useServerForm } from "../forms/use-server-form";
import { useMay } from "../shell/context";
import { Hint } from "../ui/primitives";
import { plural } from "../ui/format";
import { Markdown } from "../ui/markdown";
import { Section } from "../ui/page";
import { useUrlState } from "../ui/url-state";
import { placeOf } from "./passage";

/** Passages are shown in pages, because a long file has thousands. */
const SHOWN_AT_A_TIME = 30;

// Wait a frame, because the router first scrolls a new page to its top.
const reveal = (element: HTMLElement | null) =>
  void requestAnimationFrame(() => element?.scrollIntoView({ block: "nearest" }));

export function Chunks({ document: { id, chunks, title } }: { document: Document }) {
  const [{ chunk: linkedId }] = useUrlState("chunk");
  const [shown, setShown] = useState(
    () => chunks.findIndex((chunk) => chunk.id === linkedId) + 1 + SHOWN_AT_A_TIME,
  );
  const mayEdit = useMay()(Ingest.updateChunk);
  return (
    <Section
      title={plural(chunks.length, "passage")}
      description="The parts of the document that are searched and cited."
    >
      {chunks.slice(0, shown).map((chunk, index) => {
        const isLinked = chunk.id === linkedId;
        const trust = chunk.trustScore === undefined ? "" : `Trust ${chunk.trustScore}`;
        const setTrust = () =>
          modals.open({
            title: `Trust of passage ${index + 1}`,
            children: <TrustForm documentId={id} chunk={chunk} />,
          });
        return (
          <Paper
            key={chunk.id}
            ref={isLinked ? reveal : undefined}
            withBorder
            p="md"
            pt="xs"
            bg={isLinked ? "var(--tint)" : undefined}
          >
            <Group justify="space-between" wrap="nowrap" mb={4} mih={26}>
              <Hint>{[index + 1, placeOf({ ...chunk, title })].filter(Boolean).join(" · ")}</Hint>
              {mayEdit ? (
                <Button
                  variant="subtle"
                  size="compact-xs"
                  h={24}
                  c="var(--accent)"
                  flex="none"
                  onClick={setTrust}
                >
                  {trust || "Set trust"}
                </Button>
              ) : (
                <Text size="xs" flex="none">
                  {trust}
                </Text>
              )}
            </Group>
            <Markdown>{chunk.content}</Markdown>
          </Paper>
        );
      })}
      {chunks.length > shown && (
        <Button variant="default" mx="auto" onClick={() => setShown(shown + SHOWN_AT_A_TIME)}>
          Show more
        </Button>
      )}
    </Section>
  );
}

function TrustForm({ documentId, chunk }: { documentId: string; chunk: Chunk }) {
  const form = useServerForm({
    values: { trustScore: toNumeric(chunk.trustScore) },
    submit: ({ trustScore }) =>
      ingest.updateChunk({
        documentId,
        chunkId: chunk.id,
        chunk: { trustScore: toNumber(trustScore) },
        updateMask: { paths: ["trust_score"] },
      }),
    onDone: () => modals.closeAll(),
  });
  return (
    <Form form={form}>
      <NumberInput
        {...form.field("trustScore", "Trust")}
        step={0.1}
        description="From 0 to 1. Empty follows the document."
        data-autofocus
      />
      <Submit form={form} onCancel={modals.closeAll}>
        Save
      </Submit>
    </Form>
  );
}
