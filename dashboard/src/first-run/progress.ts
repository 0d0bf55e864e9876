import { DocumentStatus } from "@citewell/client/document_pb";
import { useLocalStorage } from "@mantine/hooks";
import { useEffect } from "react";
import { Admin, Ingest } from "../api/clients";
import { ALL, useList } from "../api/queries";
import { isLivePublishable } from "../embed/keys";
import { useProject } from "../shell/context";

/**
 * Whether a step of Get started is known to be left. Once all are done the browser remembers it, so
 * deleting the last conversation does not bring the steps back.
 */
export function useIsStarting(): boolean {
  const projectId = useProject().id;
  const [wasDone, setWasDone] = useLocalStorage({
    key: `citewell:started:${projectId}`,
    defaultValue: false,
    getInitialValueInEffect: false,
  });
  const options = { enabled: !wasDone };
  const first = { projectId, pageSize: 1 };
  const steps = [
    useList(Ingest.listDocuments, { ...first, status: DocumentStatus.READY }, options).data,
    useList(Admin.listConversations, first, options).data,
    useList(Admin.listApiKeys, { projectId, pageSize: ALL }, options).data?.filter(
      isLivePublishable,
    ),
  ];
  const isDone = steps.every((found) => found?.length);
  useEffect(() => {
    if (isDone) setWasDone(true);
  }, [isDone, setWasDone]);
  return !wasDone && steps.some((found) => found?.length === 0);
}
