import type { Skill } from "@citewell/client/skill_pb";
import { NumberInput } from "@mantine/core";
import { AppWindow } from "lucide-react";
import { toNumber, toNumeric } from "../../forms/fields";
import { Card } from "../../ui/page";
import { kindForm } from "./kind";
import { WHOLE } from "./shared-fields";

function valuesOf(skill?: Skill) {
  const stored = skill?.settings.case === "application" ? skill.settings.value : undefined;
  return { dailyPreviewsPerViewer: toNumeric(stored?.dailyPreviewsPerViewer || undefined) };
}

export const APPLICATION = kindForm({
  icon: AppWindow,
  valuesOf,
  settingsFrom: (values) => ({
    case: "application",
    value: { dailyPreviewsPerViewer: toNumber(values.dailyPreviewsPerViewer) },
  }),
  Fields: ({ form }) => (
    <Card title="Limits" description="A preview starts on a click, in the viewer’s own browser.">
      <NumberInput
        {...form.field("dailyPreviewsPerViewer", "Previews a day")}
        {...WHOLE}
        placeholder="100"
        description="For one viewer."
      />
    </Card>
  ),
});
