import { Badge, VisuallyHidden } from "@mantine/core";
import { count } from "../ui/format";
import { useCheckSummary } from "./summary";

export function FailingCount({ projectId }: { projectId: string }) {
  const failing = useCheckSummary(projectId).data?.failingCount;
  if (!failing) return null;
  return (
    <Badge component="span" variant="filled" color="red" ml="auto">
      {count(failing)}
      <VisuallyHidden> failing</VisuallyHidden>
    </Badge>
  );
}
