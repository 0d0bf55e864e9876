import type { Skill } from "@citewell/client/skill_pb";
import { NumberInput } from "@mantine/core";
import { SquareTerminal } from "lucide-react";
import { toNumber, toNumeric } from "../../forms/fields";
import { SideBySide } from "../../forms/side-by-side";
import { Card } from "../../ui/page";
import { kindForm } from "./kind";
import { WHOLE } from "./shared-fields";

function valuesOf(skill?: Skill) {
  const stored = skill?.settings.case === "codeRun" ? skill.settings.value : undefined;
  return {
    timeLimitSeconds: toNumeric(stored?.timeLimitSeconds || undefined),
    memoryLimitMb: toNumeric(stored?.memoryLimitMb || undefined),
    dailyRunsPerVisitor: toNumeric(stored?.dailyRunsPerVisitor || undefined),
  };
}

export const CODE_RUN = kindForm({
  icon: SquareTerminal,
  hasNoTools: true,
  valuesOf,
  settingsFrom: (values) => ({
    case: "codeRun",
    value: {
      timeLimitSeconds: toNumber(values.timeLimitSeconds),
      memoryLimitMb: toNumber(values.memoryLimitMb),
      dailyRunsPerVisitor: toNumber(values.dailyRunsPerVisitor),
    },
  }),
  Fields: ({ form }) => (
    <Card title="Limits" description="A run starts on a click, in a sandbox on this server.">
      <SideBySide>
        <NumberInput
          {...form.field("timeLimitSeconds", "Time limit")}
          {...WHOLE}
          placeholder="10"
          description="In seconds, up to 60."
        />
        <NumberInput
          {...form.field("memoryLimitMb", "Memory limit")}
          {...WHOLE}
          placeholder="256"
          description="In MB, from 64 to 4,096."
        />
        <NumberInput
          {...form.field("dailyRunsPerVisitor", "Runs a day")}
          {...WHOLE}
          placeholder="100"
          description="For one visitor."
        />
      </SideBySide>
    </Card>
  ),
});
