import { useProjectStatus } from "../notices/status";
import { NavCount } from "../shell/nav-parts";

export function OpenMessageCount({ projectId }: { projectId: string }) {
  return <NavCount value={useProjectStatus(projectId).data?.openHandoffCount} meaning="open" />;
}
