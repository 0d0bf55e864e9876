import type { IngestionProgress } from "@citewell/client/ingest_service_pb";
import { useDocumentVisibility, useThrottledCallback } from "@mantine/hooks";
import { useEffect, useState } from "react";
import { Ingest, ingest } from "./clients";
import { reload } from "./queries";

const RECONNECT_MS = 3000;
const THROTTLE_MS = 1000;
const AFFECTED = [
  Ingest.listDocuments,
  Ingest.getDocument,
  Ingest.listSources,
  Ingest.getSource,
  Ingest.listSyncRuns,
  Ingest.listSyncEntries,
];

/**
 * Keeps the documents and sources on the screen up to date, and returns the project's totals.
 * A stream takes one of the six connections that all tabs share, so a hidden tab lets go of it.
 */
export function useIngestion(projectId: string): IngestionProgress | undefined {
  const [progress, setProgress] = useState<IngestionProgress>();
  const isVisible = useDocumentVisibility() === "visible";
  const refresh = useThrottledCallback(() => void reload(...AFFECTED), THROTTLE_MS);

  useEffect(() => {
    if (!isVisible) return;
    const lifetime = new AbortController();
    const { signal } = lifetime;
    const watch = async () => {
      // Something may have changed before this stream began.
      let isFirst = true;
      for await (const { event } of ingest.watchIngestion({ projectId }, { signal })) {
        if (event.case === "progress") setProgress(event.value);
        if (event.case !== "progress" || isFirst) refresh();
        isFirst = false;
      }
    };
    void (async () => {
      while (!signal.aborted) {
        await watch().catch(() => {});
        await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
      }
    })();
    return () => lifetime.abort();
  }, [projectId, isVisible, refresh]);

  return progress;
}
