import type { CheckProposal } from "@citewell/client/check_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Box, Button, Stack, Text } from "@mantine/core";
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
  proposal: CheckProposal;
  /** Takes over the proposed words. Without it, no button offers them. */
  onUse?: () => void;
}

/** The answer that a proposal's words were taken from. */
export function ProposedFrom({ title, proposal, onUse }: Props) {
  return (
    <Stack gap={6} bg="var(--sunken)" p="sm" bdrs="md" align="flex-start">
      <Text size="xs" c="dimmed" fw={500}>
        {title}
      </Text>
      <Box role="region" aria-label={title} tabIndex={0} mah={160} w="100%" style={SCROLLS}>
        <Markdown>{proposal.answer}</Markdown>
      </Box>
      {onUse && (
        <Button variant="default" size="compact-xs" onClick={onUse}>
          It is right: use its words
        </Button>
      )}
    </Stack>
  );
}

const SCROLLS = { overflow: "auto" };
