import { useQuery } from "@connectrpc/connect-query";
import { Anchor, Group, Stack, Text } from "@mantine/core";
import { Link } from "react-router";
import { Admin } from "../api/clients";
import { useCheckSummary } from "../checks/summary";
import { isPrivate } from "../privacy/modes";
import { REASONS } from "../review/words";
import { useProject, useProjectPath } from "../shell/context";
import { plural } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Card } from "../ui/page";
import { Hint, RowLink } from "../ui/primitives";

const ITEMS_SHOWN = 5;

/** The top of the review queue, and failing checks. These do not depend on the period. */
export function FixNext() {
  const path = useProjectPath();
  const project = useProject();
  const queue = useQuery(Admin.listReviewItems, { projectId: project.id, pageSize: ITEMS_SHOWN });
  const failing = useCheckSummary(project.id).data?.failingCount;
  const link = (to: string, text: string) => (
    <Anchor component={Link} to={path(to)}>
      {text}
    </Anchor>
  );
  return (
    <Card title="What to fix next" actions={link("review", "Review all")}>
      <Loaded query={queue}>
        {({ items }) =>
          items.length ? (
            <Stack component="ol" gap="sm" p={0} m={0} style={{ listStyle: "none" }}>
              {items.map(({ id, question, visitorCount, reasons }) => (
                <li key={id}>
                  <Text className="verbatim" lineClamp={2}>
                    <RowLink to={path(`review/${id}`)}>{question}</RowLink>
                  </Text>
                  <Hint lines={1}>
                    {[
                      plural(visitorCount, "visitor"),
                      ...reasons.map((it) => REASONS[it.reason]?.[0]),
                    ].join(" · ")}
                  </Hint>
                </li>
              ))}
            </Stack>
          ) : (
            <Text c="dimmed">
              {isPrivate(project)
                ? "No visitor has sent you an unanswered question. The others stay private."
                : "No question is waiting for a fix."}
            </Text>
          )
        }
      </Loaded>
      <Group justify="space-between" gap="xs" fz="xs">
        {!!failing && link("checks", `${plural(failing, "check")} failing`)}
        {project.mailConfigured && link("settings/summary", "Get this by email each week")}
      </Group>
    </Card>
  );
}
