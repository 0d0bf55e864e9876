import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import type { Project } from "@citewell/client/project_pb";
import { admin } from "../api/clients";
import { ask } from "../ui/dialogs";
import { count, plural } from "../ui/format";

const DAY_MS = 86_400_000;
const MOST_COUNTED = 500;
const WHAT_ELSE =
  "Their ratings and files go with them, and so do inbox messages of that age. This cannot be undone.";

/** Asks before conversations are kept for a shorter time. No `days` means the server's default. */
export async function confirmRetention(project: Project, days?: number): Promise<boolean> {
  const before = project.conversationRetentionDays || Infinity;
  if (days === undefined)
    return ask({
      title: "Use the server’s default?",
      body: `If it keeps conversations for a shorter time, older ones are deleted at once. ${WHAT_ELSE}`,
      verb: "Use the default",
      destroys: true,
    });
  if (!days || days >= before) return true;
  return ask({
    title: `Keep conversations for only ${plural(days, "day")}?`,
    body: `${await whatGoesNow(project.id, days)} From now on, each is deleted when it reaches that age. ${WHAT_ELSE}`,
    verb: "Save and delete",
    destroys: true,
  });
}

async function whatGoesNow(projectId: string, days: number): Promise<string> {
  const endTime = timestampFromMs(Math.max(0, Date.now() - days * DAY_MS));
  const older = await admin
    .listConversations({ projectId, endTime, pageSize: MOST_COUNTED })
    .catch(() => undefined);
  if (!older) return "Every older conversation will be deleted now.";
  if (older.nextPageToken)
    return `More than ${count(MOST_COUNTED)} conversations will be deleted now.`;
  if (!older.items.length) return "No conversation is that old yet.";
  return `${plural(older.items.length, "conversation")} will be deleted now.`;
}
