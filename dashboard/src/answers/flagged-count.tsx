import { NavCount } from "../shell/nav-parts";
import { useFlaggedCount } from "./queries";

export function FlaggedCount({ projectId }: { projectId: string }) {
  return <NavCount value={useFlaggedCount(projectId)} meaning="to look at" />;
}
