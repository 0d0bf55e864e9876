/** Reports how new content fared. The server accepts a file first, and may fail to read it later. */
import { DocumentStatus, type Document } from "@citewell/client/document_pb";
import { Code, ConnectError } from "@connectrpc/connect";
import { notifications } from "@mantine/notifications";
import { actOnEach } from "../api/actions";
import { ingest } from "../api/clients";
import { plural } from "../ui/format";

const FIRST_WAIT_MS = 300;
const LONGEST_WAIT_MS = 3000;

const fileOf = (document: Document) => document.fileName || document.title;

/** Resolves once the document is ready. Rejects with the cause if it fails. */
async function untilReady(document: Document): Promise<void> {
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    if (document.status === DocumentStatus.READY) return;
    if (document.status === DocumentStatus.FAILED) throw new Error(document.error);
    await new Promise((resume) => setTimeout(resume, wait));
    try {
      document = await ingest.getDocument({ documentId: document.id });
    } catch (error) {
      const { code, cause } = ConnectError.from(error);
      if (code !== Code.Unavailable && !(cause instanceof TypeError)) throw error;
    }
  }
}

/** Shows a notice until the documents are indexed, on any screen, and then how that went. */
export async function reportIndexing(documents: Document[]): Promise<void> {
  const [first, second] = documents;
  if (!first) return;
  const what = second ? plural(documents.length, "file") : `“${fileOf(first)}”`;
  const message = `Reading ${what}…`;
  const id = notifications.show({ message, loading: true, autoClose: false, role: "status" });
  const done = `${what} ${second ? "are" : "is"} ready.`;
  await actOnEach(documents, untilReady, { nameOf: fileOf, done });
  notifications.hide(id);
}
