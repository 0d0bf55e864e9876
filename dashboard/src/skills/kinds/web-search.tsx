import type { Skill } from "@citewell/client/skill_pb";
import { SearchEngine } from "@citewell/client/skill_settings_pb";
import { NumberInput, TextInput } from "@mantine/core";
import { Globe } from "lucide-react";
import { toNumber, toNumeric, withScheme } from "../../forms/fields";
import { SideBySide } from "../../forms/side-by-side";
import { ChoiceCards } from "../../ui/choice-cards";
import { Card } from "../../ui/page";
import { kindForm } from "./kind";
import { SecretField, WHOLE } from "./shared-fields";

const BRAVE = String(SearchEngine.BRAVE);
const ENGINES = [
  {
    id: String(SearchEngine.SEARXNG),
    name: "SearXNG",
    description: "Your own instance, with its JSON format enabled.",
  },
  { id: BRAVE, name: "Brave Search", description: "Brave’s API, with your key." },
];

function valuesOf(skill?: Skill) {
  const stored = skill?.settings.case === "webSearch" ? skill.settings.value : undefined;
  return {
    engine: String(stored?.engine ?? SearchEngine.SEARXNG),
    baseUrl: stored?.baseUrl ?? "",
    resultCount: toNumeric(stored?.resultCount || undefined),
  };
}

export const WEB_SEARCH = kindForm({
  icon: Globe,
  valuesOf,
  settingsFrom: ({ engine, baseUrl, resultCount }) => ({
    case: "webSearch",
    value: {
      engine: Number(engine),
      baseUrl: withScheme(baseUrl),
      resultCount: toNumber(resultCount),
    },
  }),
  Fields: ({ form, skill }) => {
    const isBrave = form.values.engine === BRAVE;
    return (
      <Card title="Search" description="Visitors are told that what it finds is not your content.">
        <ChoiceCards {...form.field("engine", "Engine")} choices={ENGINES} />
        <TextInput
          {...form.field("baseUrl", "Address")}
          inputMode="url"
          placeholder={isBrave ? "Brave’s own" : "https://search.example.com"}
        />
        <SideBySide>
          <SecretField
            form={form}
            label="API key"
            isStored={skill?.hasSecret}
            example={isBrave ? "" : "SearXNG needs none"}
          />
          <NumberInput
            {...form.field("resultCount", "Results")}
            {...WHOLE}
            placeholder="5"
            description="For one search, up to 10."
          />
        </SideBySide>
      </Card>
    );
  },
});
