import { GapStatus } from "@citewell/client/knowledge_gap_pb";
import type { StatusLook } from "../ui/primitives";

export const GAP_STATUSES: Partial<Record<GapStatus, StatusLook>> = {
  [GapStatus.OPEN]: ["Open", "caution"],
  [GapStatus.ANSWERED]: ["Answered", "good"],
  [GapStatus.RESOLVED]: ["Resolved by new content", "good"],
  [GapStatus.DISMISSED]: ["Dismissed", "plain"],
};
