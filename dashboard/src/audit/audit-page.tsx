import { MemberRoleSchema } from "@citewell/client/access_pb";
import { PrivacyModeSchema } from "@citewell/client/encryption_pb";
import type { AuditEntry, FieldChange } from "@citewell/client/member_pb";
import { FusionSchema } from "@citewell/client/project_pb";
import { WidgetPositionSchema, WidgetThemeSchema } from "@citewell/client/widget_pb";
import { Box } from "@mantine/core";
import { ScrollText } from "lucide-react";
import { Admin } from "../api/clients";
import { useList } from "../api/queries";
import { useProjects } from "../shell/projects";
import { Hint, When } from "../ui/primitives";
import { PagedTable } from "../ui/data-table";
import { Filter } from "../ui/filters";
import { NONE, sentenceCase } from "../ui/format";
import { Empty } from "../ui/notices";
import { Page } from "../ui/page";
import { useUrlState } from "../ui/url-state";

export default function AuditPage() {
  const [{ project: projectId }, update] = useUrlState("project");
  const list = useList(Admin.listAuditEntries, { projectId });
  const projects = Object.fromEntries(
    useProjects().list.data?.map(({ id, name }) => [id, name]) ?? [],
  );
  return (
    <Page
      title="Audit log"
      description="Who changed members, keys, providers and settings."
      actions={
        <Filter
          label="Project"
          choices={{ "": "Everything", ...projects }}
          value={projectId}
          onChange={(project) => update({ project })}
        />
      }
    >
      <PagedTable
        label="Audit log"
        list={list}
        columns={[
          { title: "Change", cell: (entry) => <Entry entry={entry} /> },
          {
            title: "Project",
            minor: true,
            cell: (entry) => (
              <Box maw={180} className="truncated">
                {entry.projectId ? (projects[entry.projectId] ?? "Deleted") : NONE}
              </Box>
            ),
          },
          {
            title: "By",
            minor: true,
            cell: (entry) => (
              <Box maw={240} className="truncated" title={entry.actor}>
                {entry.actor}
              </Box>
            ),
          },
          { title: "When", cell: (entry) => <When time={entry.createTime} /> },
        ]}
        empty={
          <Empty icon={ScrollText} title="Nothing has been changed">
            Each change is listed here, with who made it.
          </Empty>
        }
      />
    </Page>
  );
}

function describe({ field, before, after }: FieldChange): string {
  // A secret's values are left out.
  if (!before && !after) return `${sentenceCase(field)} changed`;
  return `${sentenceCase(field)}: ${before ? `${shown(before)} → ` : ""}${shown(after) || "none"}`;
}

/** Readable names for enum values in the audit log: `"MEMBER_ROLE_EDITOR"` is "editor". */
const PLAIN_NAMES = new Map(
  [MemberRoleSchema, PrivacyModeSchema, FusionSchema, WidgetPositionSchema, WidgetThemeSchema]
    .flatMap(({ values }) => values)
    .map(({ name, localName }) => [JSON.stringify(name), localName.toLowerCase()]),
);

function shown(value: string): string {
  if (value === "true" || value === "false") return value === "true" ? "yes" : "no";
  return PLAIN_NAMES.get(value) ?? value;
}

function Entry({ entry: { action, target, actor, changes } }: { entry: AuditEntry }) {
  return (
    <>
      <b className="name">{sentenceCase(action)}</b>
      {target && (
        <>
          {" "}
          · <bdi>{target}</bdi>
        </>
      )}
      {changes.map((change) => (
        <Change key={change.field} text={describe(change)} />
      ))}
      <Box hiddenFrom="md">
        <Hint>By {actor}</Hint>
      </Box>
    </>
  );
}

const SHOWN_LENGTH = 160;

function Change({ text }: { text: string }) {
  if (text.length <= SHOWN_LENGTH) return <Hint>{text}</Hint>;
  return (
    <details>
      <summary>{text.slice(0, text.indexOf(":"))} changed</summary>
      <Hint>{text}</Hint>
    </details>
  );
}
