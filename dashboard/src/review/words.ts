import { ReviewReason } from "@citewell/client/review_pb";
import type { StatusLook } from "../ui/primitives";

export const REASONS: Partial<Record<ReviewReason, StatusLook>> = {
  [ReviewReason.RATED_DOWN]: ["Rated down", "bad"],
  [ReviewReason.ASKED_AGAIN]: ["Asked again", "bad"],
  [ReviewReason.HANDOFF]: ["Asked for a person", "bad"],
  [ReviewReason.NOT_SURE]: ["Not sure", "caution"],
  [ReviewReason.REFUSED]: ["Refused", "caution"],
  [ReviewReason.NO_RESULTS]: ["No search results", "caution"],
};
