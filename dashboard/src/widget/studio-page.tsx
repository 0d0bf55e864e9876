import type { WidgetConfig } from "@citewell/client/widget_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Grid } from "@mantine/core";
import { Admin, admin } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { useServerForm } from "../forms/use-server-form";
import { useMay, useProject } from "../shell/context";
import { Loaded } from "../ui/loaded";
import { Page } from "../ui/page";
import { Preview } from "./preview";
import { LooksCard, WordsCard } from "./studio-fields";
import { configFrom, previewOf, valuesOf } from "./values";

export default function StudioPage() {
  const query = useQuery(Admin.getProjectWidgetConfig, { projectId: useProject().id });
  return (
    <Page title="Widget studio" description="How the chat looks and speaks on your site.">
      <Loaded query={query}>{(saved) => <Studio saved={saved} />}</Loaded>
    </Page>
  );
}

function Studio({ saved }: { saved: WidgetConfig }) {
  const projectId = useProject().id;
  const form = useServerForm({
    values: valuesOf(saved),
    etag: saved.etag,
    submit: (values, { etag }) =>
      admin.setWidgetConfig({ projectId, widgetConfig: { ...configFrom(values), etag } }),
    done: "Saved. Visitors see it from their next page on.",
  });
  return (
    <Grid gutter="lg">
      <Grid.Col span={{ base: 12, md: 6.5 }}>
        <EditForm form={form} mayEdit={useMay()(Admin.setWidgetConfig)}>
          <WordsCard form={form} />
          <LooksCard form={form} avatarUrl={saved.avatarUrl} />
        </EditForm>
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 5.5 }}>
        <Preview config={previewOf(form.values, saved)} />
      </Grid.Col>
    </Grid>
  );
}
