import { fromJson, type JsonValue } from "@bufbuild/protobuf";
import { DocumentSchema, type Document } from "@citewell/client/document_pb";
import { fetchAsMember } from "./session";

/** gRPC-Web has no client streams, so files go to the methods' HTTP routes. */
async function sendFile(method: string, path: string, file: File): Promise<Document> {
  const query = `file_name=${encodeURIComponent(file.name)}`;
  const headers = { "content-type": file.type || "application/octet-stream" };
  const response = await fetchAsMember(`${path}?${query}`, { method, headers, body: file });
  const body: unknown = await response.json().catch(() => ({}));
  if (response.ok)
    return fromJson(DocumentSchema, body as JsonValue, { ignoreUnknownFields: true });
  const { detail } = body as { detail?: { message: string } };
  throw new Error(detail?.message ?? `The server answered with status ${response.status}.`);
}

export const uploadDocument = (projectId: string, file: File) =>
  sendFile("POST", `/v1/projects/${projectId}/documents/upload`, file);

export const replaceDocumentFile = (documentId: string, file: File) =>
  sendFile("PUT", `/v1/documents/${documentId}/file`, file);

export function saveFile(name: string, parts: Uint8Array[]): void {
  // Whatever it holds, a browser must not show it as a page of this origin.
  const blob = new Blob(parts as BlobPart[], { type: "application/octet-stream" });
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
