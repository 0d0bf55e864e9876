import { useQuery } from "@connectrpc/connect-query";
import { Admin } from "../api/clients";

const POLL_MS = 30_000;

/** What needs attention in a project. The navigation and the notices share this one call. */
export function useProjectStatus(projectId: string) {
  return useQuery(Admin.getProjectStatus, { projectId }, { refetchInterval: POLL_MS });
}
