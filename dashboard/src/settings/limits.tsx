import { useQuery } from "@connectrpc/connect-query";
import { NumberInput, SimpleGrid, TextInput } from "@mantine/core";
import { Admin } from "../api/clients";
import { SideBySide } from "../forms/side-by-side";
import { useProject } from "../shell/context";
import { count } from "../ui/format";
import { Loaded } from "../ui/loaded";
import { Card } from "../ui/page";
import { numberFields, SettingsForm, useSettingsForm } from "./settings-form";

const NUMBERS = numberFields(
  "dailyQuestionLimit",
  "monthlyQuestionLimit",
  "dailyTokenLimit",
  "monthlyTokenLimit",
  "dailySkillCallLimit",
  "monthlySkillCallLimit",
  "inputTokenPrice",
  "outputTokenPrice",
);
const WHOLE = { allowDecimal: false, thousandSeparator: " " };
const ZERO = "0 means no limit.";

export function Limits() {
  const project = useProject();
  const usage = useQuery(Admin.getUsage, { projectId: project.id });
  const form = useSettingsForm(
    { currency: project.currency ?? "", ...NUMBERS.valuesOf(project) },
    (values) => ({
      ...NUMBERS.settingsFrom(values),
      currency: values.currency.toUpperCase() || undefined,
    }),
  );
  return (
    <Loaded query={usage}>
      {(used) => (
        <SettingsForm form={form}>
          <Card
            title="Questions"
            description="From the widget, OpenAI’s protocol and MCP. Small talk does not count. Past a limit, visitors are asked to come back later. One IP address gets only a share of each limit on this page, which you set on its key. Days and months are those of UTC."
          >
            <SideBySide>
              <NumberInput
                {...form.field("dailyQuestionLimit", "Questions a day")}
                {...WHOLE}
                description={`${count(used.questionsToday)} used today.`}
              />
              <NumberInput
                {...form.field("monthlyQuestionLimit", "Questions a month")}
                {...WHOLE}
                description={`${count(used.questionsThisMonth)} used this month. ${ZERO}`}
              />
            </SideBySide>
          </Card>
          <Card
            title="Tokens"
            description="What the chat model reads and writes. Past a limit, answers are quoted instead."
          >
            <SideBySide>
              <NumberInput
                {...form.field("dailyTokenLimit", "Tokens a day")}
                {...WHOLE}
                description={`${count(used.tokensToday)} used today. ${ZERO}`}
              />
              <NumberInput
                {...form.field("monthlyTokenLimit", "Tokens a month")}
                {...WHOLE}
                description={`${count(used.tokensThisMonth)} used this month. ${ZERO}`}
              />
            </SideBySide>
          </Card>
          <Card
            title="Skill calls"
            description="Tool calls, code runs and previews together. Past a limit, questions are answered from the content alone."
          >
            <SideBySide>
              <NumberInput
                {...form.field("dailySkillCallLimit", "Skill calls a day")}
                {...WHOLE}
                description={`${count(used.skillCallsToday)} used today.`}
              />
              <NumberInput
                {...form.field("monthlySkillCallLimit", "Skill calls a month")}
                {...WHOLE}
                description={`${count(used.skillCallsThisMonth)} used this month. ${ZERO}`}
              />
            </SideBySide>
          </Card>
          <Card
            title="Prices"
            description="For a million tokens. Analytics work out the cost from them."
          >
            <SimpleGrid cols={{ base: 1, xs: 3 }}>
              <NumberInput {...form.field("inputTokenPrice", "Price of tokens read")} />
              <NumberInput {...form.field("outputTokenPrice", "Price of tokens written")} />
              <TextInput {...form.field("currency", "Currency")} placeholder="USD" />
            </SimpleGrid>
          </Card>
        </SettingsForm>
      )}
    </Loaded>
  );
}
