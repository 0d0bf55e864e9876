import { ResultType } from "@citewell/client/skill_settings_pb";
import { NativeSelect, TextInput } from "@mantine/core";
import { FieldGroup, Rows } from "../../forms/rows-field";
import { SideBySide } from "../../forms/side-by-side";
import { options } from "../../ui/filters";
import { Card } from "../../ui/page";
import type { HttpValues } from "./http-values";
import type { FieldsProps } from "./kind";

const TYPES = options({
  [ResultType.CARD]: "A card for each item",
  [ResultType.SHEET]: "A table, with a row for each item",
  [ResultType.PLACE]: "Places",
  [ResultType.EVENT]: "Events",
});

const FIELD_NAMES: Partial<Record<ResultType, string>> = {
  [ResultType.PLACE]: "name, address, phone, url, hours, latitude, longitude and description",
  [ResultType.EVENT]: "name, start, end, location, url and description",
};

export function ResultCard({ form }: Pick<FieldsProps<HttpValues>, "form">) {
  const { result } = form.values;
  const set = (changes: Partial<typeof result>) => form.set({ result: { ...result, ...changes } });
  const names = FIELD_NAMES[result.type];
  return (
    <Card title="Reply" description="Paths are JMESPath, such as order.items[0].name.">
      <SideBySide>
        <NativeSelect
          label="Show as"
          data={TYPES}
          value={result.type}
          onChange={({ target }) => set({ type: Number(target.value) })}
        />
        <TextInput
          label="Path to the items"
          placeholder="The whole reply"
          value={result.itemsPath}
          onChange={({ target }) => set({ itemsPath: target.value })}
        />
      </SideBySide>
      <FieldGroup
        label="Fields"
        description={`The visitor and the model see these alone. With none, they see all that an item has.${names ? ` The names are ${names}.` : ""}`}
        error={form.field("result", "The mapping").error}
      >
        <Rows
          noun="field"
          rows={result.fields}
          onChange={(fields) => set({ fields })}
          blank={{ name: "", path: "" }}
        >
          {(row, change, name) => (
            <>
              <TextInput
                aria-label={`Name of ${name}`}
                placeholder="Name"
                flex="1 1 140px"
                value={row.name}
                onChange={({ target }) => change({ name: target.value })}
              />
              <TextInput
                aria-label={`Path of ${name}`}
                placeholder="Path in the item"
                flex="1 1 140px"
                value={row.path}
                onChange={({ target }) => change({ path: target.value })}
              />
            </>
          )}
        </Rows>
      </FieldGroup>
    </Card>
  );
}
