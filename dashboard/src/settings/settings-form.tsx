import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ProjectSchema } from "@citewell/client/project_pb";
import type { ReactNode } from "react";
import { Admin, admin } from "../api/clients";
import { EditForm } from "../forms/edit-form";
import { toNumber, toNumeric, type Numeric } from "../forms/fields";
import { useServerForm, type FormState } from "../forms/use-server-form";
import { useMay, useProject } from "../shell/context";

type Settings = Omit<MessageInitShape<typeof ProjectSchema>, "$typeName" | "$unknown">;
type NumberSetting = {
  [Name in keyof Settings]-?: number extends Settings[Name] ? Name : never;
}[keyof Settings];

/** A form of some of the project's settings. It sends only those that were changed. */
export function useSettingsForm<Values extends Record<string, unknown>>(
  values: Values,
  toSettings: (values: Values) => Settings,
  confirm?: (values: Values) => Promise<boolean>,
) {
  const { id: projectId, etag } = useProject();
  return useServerForm({
    values,
    etag,
    confirm,
    submit: (typed, { paths, etag }) =>
      admin.updateProject({
        projectId,
        project: { ...toSettings(typed), etag },
        updateMask: { paths },
      }),
    done: "Saved. It applies from the next question on.",
  });
}

/**
 * Converts numeric settings to and from input values. An empty one resets to the server's default.
 */
export function numberFields<Name extends NumberSetting>(...names: Name[]) {
  const each = <Value,>(convert: (name: Name) => Value) =>
    Object.fromEntries(names.map((name) => [name, convert(name)])) as Record<Name, Value>;
  return {
    valuesOf: (project: Partial<Record<Name, number>>) => each((name) => toNumeric(project[name])),
    settingsFrom: (values: Record<Name, Numeric>) => each((name) => toNumber(values[name])),
  };
}

export function SettingsForm({ form, children }: { form: FormState; children: ReactNode }) {
  return (
    <EditForm form={form} mayEdit={useMay()(Admin.updateProject)}>
      {children}
    </EditForm>
  );
}
