import type { Analytics } from "@citewell/client/analytics_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Button, Paper } from "@mantine/core";
import { keepPreviousData } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { Link } from "react-router";
import { Admin, Ingest } from "../api/clients";
import { useMay, useProject, useProjectPath } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useUrlState } from "../ui/url-state";
import { ChartPanel } from "./chart-panel";
import { ContentCards } from "./content-cards";
import { FixNext } from "./fix-next";
import { METRICS } from "./metrics";
import { Outcomes } from "./outcomes";
import { Tiles } from "./tiles";
import { useWindow, WindowPicker } from "./window";

export default function AnalyticsPage() {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const request = { projectId: useProject().id, timeZone, ...useWindow().dates };
  const query = useQuery(Admin.getAnalytics, request, { placeholderData: keepPreviousData });
  return (
    <Page
      title="Analytics"
      description={`How visitors’ questions went, in ${timeZone.replaceAll("_", " ")} time. Tests are left out.`}
      actions={<WindowPicker />}
    >
      <Loaded query={query}>
        {(analytics) =>
          analytics.documentCount || analytics.total?.questionCount ? (
            <>
              <div className="analytics-lead">
                <Outcomes analytics={analytics} />
                <FixNext />
              </div>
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
  const [view, update] = useUrlState("metric");
  const metric = METRICS.find(({ id }) => id === view.metric) ?? METRICS[0];
  return (
    <Paper withBorder style={{ overflow: "hidden" }}>
      <Tiles analytics={analytics} chosen={metric} onChoose={(id) => update({ metric: id })} />
      <ChartPanel analytics={analytics} metric={metric} viewKey="as" />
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
