import { ExportFormat } from "@citewell/client/conversation_pb";

/** More than the line that reports a failure can take. */
const TAIL_BYTES = 4096;

/** Why an export broke off, if its last line says that it did. */
export async function breakOf(
  parts: Uint8Array[],
  format: ExportFormat,
): Promise<string | undefined> {
  const tail = await new Blob(parts as BlobPart[]).slice(-TAIL_BYTES).text();
  const line = tail.trimEnd().split("\n").at(-1) ?? "";
  if (format === ExportFormat.CSV) return /^error,(.*)/.exec(line)?.[1];
  if (!line.startsWith('{"error"')) return undefined;
  return (JSON.parse(line) as { error: { message: string } }).error.message;
}
