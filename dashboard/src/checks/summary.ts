import { useQuery } from "@connectrpc/connect-query";
import { Admin } from "../api/clients";

/** Checks run by themselves, so a screen asks again: soon while one is due, and otherwise seldom. */
export const pollInterval = (isDue: boolean) => (isDue ? 2000 : 30_000);

export function useCheckSummary(projectId: string) {
  return useQuery(
    Admin.getCheckSummary,
    { projectId },
    { refetchInterval: ({ state }) => pollInterval(!!state.data?.dueCount) },
  );
}
