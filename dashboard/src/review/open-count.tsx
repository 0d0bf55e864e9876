import { useQuery } from "@connectrpc/connect-query";
import { Admin } from "../api/clients";
import { NavCount } from "../shell/nav-parts";

const POLL_MS = 30_000;
const BACKLOG_POLL_MS = 3_000;

/** The queue's counts. They are polled often only while the server is catching up. */
export function useQueueCounts(projectId: string) {
  const { data } = useQuery(
    Admin.listReviewItems,
    { projectId, pageSize: 1 },
    { refetchInterval: ({ state }) => (state.data?.ungroupedCount ? BACKLOG_POLL_MS : POLL_MS) },
  );
  return { open: data?.openCount, ungrouped: data?.ungroupedCount ?? 0 };
}

export function OpenReviewCount({ projectId }: { projectId: string }) {
  return <NavCount value={useQueueCounts(projectId).open} meaning="to review" />;
}
