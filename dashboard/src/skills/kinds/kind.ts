import type { MessageInitShape } from "@bufbuild/protobuf";
import type { Skill, SkillSchema } from "@citewell/client/skill_pb";
import type { LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { ServerForm } from "../../forms/use-server-form";

/** What the form of every kind holds. */
export function commonValuesOf(skill?: Skill) {
  return {
    name: skill?.name ?? "",
    title: skill?.title ?? "",
    description: skill?.description ?? "",
    enabled: skill?.enabled ?? true,
    secret: "",
    removesSecret: false,
  };
}

export type CommonValues = ReturnType<typeof commonValuesOf>;
export type Values = Record<string, unknown>;

export interface FieldsProps<Own extends Values> {
  form: ServerForm<Own & CommonValues>;
  /** Undefined until it has been added. */
  skill: Skill | undefined;
}

/** What the dashboard knows of a kind. Its values are named after its settings, as errors are. */
export interface KindForm<Own extends Values = Values> {
  icon: LucideIcon;
  /** Visitors start it, and the model is never told of it. */
  hasNoTools?: boolean;
  valuesOf(skill?: Skill): Own;
  settingsFrom(values: Own): MessageInitShape<typeof SkillSchema>["settings"];
  Fields: ComponentType<FieldsProps<Own>>;
}

/** Checks a kind's parts against each other, and forgets its values' type so that kinds can mix. */
export function kindForm<Own extends Values>(parts: KindForm<Own>): KindForm {
  return parts as unknown as KindForm;
}
