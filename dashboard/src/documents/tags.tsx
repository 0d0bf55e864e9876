import { MultiSelect, type MultiSelectProps } from "@mantine/core";
import { Ingest } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { useProject } from "../shell/context";
import { options, type Choices } from "../ui/filters";

/** The project's tags: from id to name. */
export function useTagChoices(): Choices {
  const { data = [] } = useList(Ingest.listTags, { projectId: useProject().id, pageSize: ALL });
  return Object.fromEntries(data.map(({ id, name }) => [id, name]));
}

export function TagsField(props: MultiSelectProps) {
  const data = options(useTagChoices());
  return (
    <MultiSelect
      searchable
      data={data}
      nothingFoundMessage="No such tag. Create it under Documents, Tags."
      comboboxProps={{ withinPortal: false }}
      {...props}
    />
  );
}
