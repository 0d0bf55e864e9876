import type { Skill, SkillKind } from "@citewell/client/skill_pb";
import { useQuery } from "@connectrpc/connect-query";
import { Button, Grid, Stack } from "@mantine/core";
import { useParams } from "react-router";
import { useDeletion } from "../api/actions";
import { Admin, admin } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { useServerForm } from "../forms/use-server-form";
import { useMay, useProjectPath } from "../shell/context";
import { confirm } from "../ui/dialogs";
import { LoadedPage } from "../ui/loaded";
import { Caution } from "../ui/notices";
import { Page } from "../ui/page";
import { kindOf, titleOf, useKinds } from "./catalogue";
import { PreviewUsage } from "./preview-usage";
import { maskFor, SkillFields, skillFrom, valuesOf, withPlainCause } from "./skill-form";
import { TestPanel } from "./testing/test-panel";

export default function SkillPage() {
  const { skillId } = useParams();
  const query = useQuery(Admin.getSkill, { skillId });
  const kinds = useKinds().data;
  return (
    <LoadedPage title="Skill" query={query}>
      {(skill) => <Editor key={skill.id} skill={skill} kind={kindOf(skill, kinds)} />}
    </LoadedPage>
  );
}

function Editor({ skill, kind }: { skill: Skill; kind: SkillKind }) {
  const may = useMay();
  const list = useProjectPath()("skills");
  const form = useServerForm({
    values: valuesOf(kind.id, skill),
    etag: skill.etag,
    submit: async (values, { paths, etag }) =>
      paths.length
        ? admin
            .updateSkill({
              skillId: skill.id,
              skill: skillFrom(kind.id, values, etag),
              updateMask: { paths: maskFor(kind.id, paths) },
            })
            .catch(withPlainCause(kind.id))
        : skill,
    done: "Saved. It applies from the next question on.",
  });
  const isTestable = may(Admin.testSkill) && skill.tools.length > 0;
  return (
    <Page
      narrow={!isTestable}
      title={titleOf(skill, kind)}
      back={{ to: list, label: "Skills" }}
      description={kind.summary}
      actions={may(Admin.deleteSkill) && <Delete skillId={skill.id} then={list} />}
    >
      {skill.unavailableReason && (
        <Caution title="It cannot run here">{skill.unavailableReason}</Caution>
      )}
      <Grid gutter="lg">
        <Grid.Col span={{ base: 12, lg: isTestable ? 7 : 12 }}>
          <Stack gap="lg">
            <EditForm form={form} mayEdit={may(Admin.updateSkill)} needs="an owner">
              <SkillFields form={form} kind={kind} skill={skill} />
            </EditForm>
            {kind.id === "application" && <PreviewUsage />}
          </Stack>
        </Grid.Col>
        {isTestable && (
          <Grid.Col span={{ base: 12, lg: 5 }}>
            <TestPanel skill={skill} hasUnsavedChanges={form.isDirty} />
          </Grid.Col>
        )}
      </Grid>
    </Page>
  );
}

function Delete({ skillId, then }: { skillId: string; then: string }) {
  const remove = useDeletion(() => admin.deleteSkill({ skillId }), then, "The skill is deleted.");
  const ask = () =>
    confirm({
      title: "Delete this skill?",
      body: "Its settings and its secret go for good. What it has made stays in its conversations.",
      verb: "Delete",
      onConfirm: remove.mutate,
    });
  return (
    <Button variant="default" loading={remove.isPending} onClick={ask}>
      Delete
    </Button>
  );
}
