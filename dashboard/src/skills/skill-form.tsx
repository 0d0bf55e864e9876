import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Skill, SkillKind, SkillSchema } from "@citewell/client/skill_pb";
import { Switch, Textarea, TextInput } from "@mantine/core";
import { apiMessageOf } from "../api/errors";
import { SideBySide } from "../forms/side-by-side";
import type { ServerForm } from "../forms/use-server-form";
import { Card } from "../ui/page";
import { formOf } from "./kinds";
import { commonValuesOf, type CommonValues, type Values } from "./kinds/kind";

export type SkillValues = Values & CommonValues;

const COMMON_PATHS = ["name", "title", "description", "enabled", "secret"];

/**
 * Builds the form's values. The kind's own come first, so that an error in `mcp.tools.0.name` is
 * not shown at the skill's name.
 */
export function valuesOf(kindId: string, skill?: Skill): SkillValues {
  return { ...formOf(kindId).valuesOf(skill), ...commonValuesOf(skill) };
}

export function skillFrom(
  kindId: string,
  values: SkillValues,
  etag = "",
): MessageInitShape<typeof SkillSchema> {
  const { name, title, description, enabled, secret, removesSecret } = values;
  return {
    kind: kindId,
    name,
    title,
    description,
    enabled,
    etag,
    secret: removesSecret ? "" : secret || undefined,
    settings: formOf(kindId).settingsFrom(values),
  };
}

/** Builds the update mask. A kind's settings depend on each other, so they are sent whole. */
export function maskFor(kindId: string, changed: string[]): string[] {
  const paths = changed
    .map((path) => (path === "removes_secret" ? "secret" : path))
    .map((path) => (COMMON_PATHS.includes(path) ? path : kindId));
  return [...new Set(paths)];
}

/**
 * Removes the prefix from an error about a kind's settings as a whole, since the rest names the
 * field.
 */
export function withPlainCause(kindId: string): (error: unknown) => never {
  return (error) => {
    const [before, cause] = apiMessageOf(error).split(`${kindId} is not valid. `);
    throw !before && cause ? new Error(cause) : error;
  };
}

interface Props {
  form: ServerForm<SkillValues>;
  kind: SkillKind;
  skill?: Skill;
}

export function SkillFields({ form, kind, skill }: Props) {
  const { Fields, hasNoTools } = formOf(kind.id);
  return (
    <>
      <Card title="What it is">
        <SideBySide>
          <TextInput
            {...form.field("title", "Title")}
            placeholder={kind.title}
            description="Visitors read it while the skill runs."
          />
          <TextInput
            {...form.field("name", "Name")}
            placeholder={kind.id}
            spellCheck={false}
            description="What the model calls it, in a-z, 0-9 and _."
          />
        </SideBySide>
        {!hasNoTools && (
          <Textarea
            {...form.field("description", "When to use it")}
            placeholder={kind.repeatable ? "" : "Optional"}
            description="The model chooses by these words."
          />
        )}
        <Switch {...form.field("enabled", "Turned on", "checkbox")} />
      </Card>
      <Fields form={form} skill={skill} />
    </>
  );
}
