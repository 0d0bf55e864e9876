import { skipToken, useQuery } from "@connectrpc/connect-query";
import { Admin, Ingest } from "../api/clients";
import { CONSTANT } from "../api/queries";
import { useProject } from "../shell/context";

const MOST_HITS = 50;
const MAX_QUERY_LENGTH = 4000;
const FLAG_POLL_MS = 30_000;

/** Options for a query that runs a model. It is made once for as long as its form is open. */
export const ONCE_PER_FORM = { ...CONSTANT, gcTime: 0 };

export function useCuratedAnswer(curatedAnswerId: string | undefined) {
  return useQuery(Admin.getCuratedAnswer, curatedAnswerId ? { curatedAnswerId } : skipToken);
}

/** It is polled, since a sync can change a passage at any time. */
export function useFlaggedCount(projectId: string): number {
  const request = { projectId, flagged: true, pageSize: 1 };
  const query = useQuery(Admin.listCuratedAnswers, request, { refetchInterval: FLAG_POLL_MS });
  return query.data?.flaggedCount ?? 0;
}

/** Searches the content. The reply's trace names the curated answer that takes the question now. */
export function useContentSearch(question: string) {
  const query = question.trim().slice(0, MAX_QUERY_LENGTH);
  const request = { projectId: useProject().id, query, limit: MOST_HITS, includeTrace: true };
  return useQuery(Ingest.search, query ? request : skipToken, ONCE_PER_FORM);
}
