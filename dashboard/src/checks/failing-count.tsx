import { NavCount } from "../shell/nav-parts";
import { useCheckSummary } from "./summary";

export function FailingCount({ projectId }: { projectId: string }) {
  const failing = useCheckSummary(projectId).data?.failingCount;
  return <NavCount value={failing} meaning="failing" urgent />;
}
