/** What the forms that import a CSV file share. */
import { FileInput } from "@mantine/core";
import { announce } from "../api/actions";
import { count } from "../ui/format";

const MAX_FILE_MEGABYTES = 10;

interface Counts {
  createdCount: number;
  updatedCount: number;
  unchangedCount: number;
  deletedCount?: number;
}

export function announceImport(imported: Counts): void {
  const counts = Object.entries({
    created: imported.createdCount,
    updated: imported.updatedCount,
    unchanged: imported.unchangedCount,
    deleted: imported.deletedCount,
  }).flatMap(([fate, number]) => (number ? `${count(number)} ${fate}` : []));
  announce(`Imported: ${counts.join(", ") || "nothing"}.`);
}

export async function contentOf(file: File | null) {
  if (!file) throw new Error("Choose a file.");
  if (file.size > MAX_FILE_MEGABYTES * 2 ** 20)
    throw new Error(`The file is too large. It may have ${MAX_FILE_MEGABYTES} MB.`);
  // A browser cannot read a chosen file that was saved again since, as after correcting a row.
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("The file has changed or gone. Choose it again.");
  });
  return { contentType: "text/csv", data: new Uint8Array(bytes) };
}

interface Props {
  description: string;
  value: File | null;
  onChange: (file: File | null) => void;
}

export function CsvInput(props: Props) {
  return (
    <FileInput
      label="CSV file"
      placeholder="Choose a file"
      accept=".csv,.tsv,.txt"
      // Clear the input, or choosing the same file again would fire no event.
      fileInputProps={{ onClick: ({ currentTarget }) => (currentTarget.value = "") }}
      {...props}
    />
  );
}
