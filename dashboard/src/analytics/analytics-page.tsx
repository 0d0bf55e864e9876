import type { Analytics } from "@citewell/client/analytics_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Button, Group, Paper, Stack, Text } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { Link } from "react-router";
import { Admin, Ingest } from "../api/clients";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useUrlState } from "../ui/url-state";
import { isWeekly, MetricChart } from "./chart";
import { ContentCards } from "./content-cards";
import { METRICS } from "./metrics";
import { Tiles } from "./tiles";
import { useWindow, WindowPicker } from "./window";

export default function AnalyticsPage() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const request = { projectId: useProject().id, timeZone, ...useWindow().dates };
  const query = useQuery(Admin.getAnalytics, request, { placeholderData: keepPreviousData });
  return (
    <Page
      title="Analytics"
      description={`Days are those of ${timeZone.replaceAll("_", " ")}. Tests are left out.`}
      actions={<WindowPicker />}
    >
      <Loaded query={query}>
        {(analytics) =>
          analytics.documentCount || analytics.total?.questionCount ? (
            <>
              <Activity analytics={analytics} />
              <ContentCards analytics={analytics} />
            </>
          ) : (
            <NothingYet />
          )
        }
      </Loaded>
    </Page>
  );
}

function Activity({ analytics }: { analytics: Analytics }) {
  const [view, update] = useUrlState("metric", "as");
  const metric = METRICS.find(({ id }) => id === view.metric) ?? METRICS[0];
  const asTable = view.as === "table";
  return (
    <Paper withBorder style={{ overflow: "hidden" }}>
      <Tiles analytics={analytics} chosen={metric} onChoose={(id) => update({ metric: id })} />
      {analytics.total?.questionCount ? (
        <Stack p={{ base: "sm", sm: "lg" }}>
          <Group justify="space-between" wrap="nowrap">
            <Text c="dimmed">
              {metric.meaning} {isWeekly(analytics.periods) && "By week."}
            </Text>
            <Button
              variant="default"
              size="xs"
              flex="none"
              onClick={() => update({ as: asTable ? "" : "table" })}
            >
              {asTable ? "Show chart" : "Show table"}
            </Button>
          </Group>
          <MetricChart analytics={analytics} metric={metric} asTable={asTable} />
        </Stack>
      ) : (
        <Text c="dimmed" ta="center" py={64} px="md">
          No visitor asked anything in these days.
        </Text>
      )}
    </Paper>
  );
}

function NothingYet() {
  const path = useProjectPath();
  const mayStart = useMay()(Ingest.createSource);
  return (
    <Empty
      icon={Rocket}
      title="Nothing to count yet"
      action={
        mayStart && (
          <Button component={Link} to={path("start")}>
            Set up your assistant
          </Button>
        )
      }
    >
      Once the project has content and its tag is on your site, you will see here what visitors ask
      and how well it is answered.
    </Empty>
  );
}
