import type { CuratedAnswer } from "@citewell/client/curated_answer_pb";
import { Stack, Text } from "@mantine/core";
import { PassageLink } from "../documents/passage";
import { Markdown } from "../ui/markdown";

export const NO_ANSWER = "The site has no answer";

/** What a curated answer gives visitors now. */
export function AnswerContent({ answer: { text, passage, noAnswer } }: { answer: CuratedAnswer }) {
  if (noAnswer) return <Text c="dimmed">{NO_ANSWER}, so visitors get your refusal.</Text>;
  if (!passage) return <Markdown>{text}</Markdown>;
  if (!passage.text) return <Text c="dimmed">Its passage has gone.</Text>;
  return (
    <Stack gap={6}>
      <Markdown>{passage.text}</Markdown>
      <div className="verbatim">
        <PassageLink passage={passage} />
      </div>
    </Stack>
  );
}
