import { useQuery } from "@connectrpc/connect-query";
import { Box, Button, Group, Stack, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { Admin } from "../api/clients";
import { useProject } from "../shell/context";
import { Markdown } from "../ui/markdown";

/** Longer than for a filter, since each pause has the question answered. */
const PAUSE_MS = 700;
/** A proposal is not read again while its form is open, which would change the form. */
export const ONCE = { staleTime: Infinity, gcTime: 0, meta: { constant: true } };

/** Proposes what to expect of the answer to a question that is being typed. */
export function useProposal(question: string, earlierQuestions: string[], enabled: boolean) {
  const typed = JSON.stringify({ question: question.trim(), earlierQuestions });
  const [settled] = useDebouncedValue(typed, PAUSE_MS);
  const { data } = useQuery(
    Admin.proposeCheck,
    { projectId: useProject().id, ...(JSON.parse(settled) as { question: string }) },
    { ...ONCE, enabled: enabled && settled === typed && !!question.trim() },
  );
  return settled === typed ? data : undefined;
}

interface Props {
  title: string;
  answer: string | undefined;
  /** Takes over the proposed words. Without it, no button offers them. */
  onUse?: () => void;
}

/** The answer that words are proposed from. Its height is fixed, so nothing moves as it arrives. */
export function ProposedFrom({ title, answer, onUse }: Props) {
  return (
    <Stack gap={4} bg="var(--sunken)" px="sm" py="xs" bdrs="md">
      <Group justify="space-between" gap="xs" mih={24}>
        <Text size="xs" c="dimmed" fw={500}>
          {title}
        </Text>
        {onUse && (
          <Button variant="default" size="compact-xs" onClick={onUse}>
            It is right: use its words
          </Button>
        )}
      </Group>
      <Box role="region" aria-label={title} tabIndex={0} h={72} style={{ overflow: "auto" }}>
        {answer ? (
          <Markdown>{answer}</Markdown>
        ) : (
          <Text c="dimmed">Phrases are proposed from it, once you have typed a question.</Text>
        )}
      </Box>
    </Stack>
  );
}
