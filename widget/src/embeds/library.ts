/** What the views may read and do, in one conversation. */
import type { Context } from "./context.js";
import type { OpenChat } from "./contract.js";
import { ownPreviews } from "./previews/sessions.js";
import { type Cause, causeOf } from "./problems.js";
import { previewTitle } from "./records.js";
import { throwAsTrouble } from "./remote.js";
import { openShareDialog } from "./shares/dialog.js";
import { createRuns } from "./skills/runs.js";
import { listVersions, saveVersion } from "./versions.js";
import { type Library, Refusal, type Versions } from "./views/contract.js";

/** An edit's size is checked here, so the limit that the server names is that of their number. */
const MEANINGS: Record<string, Cause> = {
  TOO_LARGE: "manyVersions",
  PERMISSION_DENIED: "editsOff",
};

export function createLibrary(context: Context, chat: OpenChat): Library {
  const { host, words, resolver, opened } = context;
  const { visitor_edits_enabled: mayEdit, visitor_shares_enabled: mayShare } =
    host.setup.appearance;
  const save: Versions["save"] = async (latest, next) => {
    const saved = await saveVersion(context, latest, next).catch((error: unknown) => {
      throw new Refusal(words.problems[causeOf(error, MEANINGS)]);
    });
    return saved === "stale" ? saved : opened(saved);
  };
  const share: Library["share"] = (embed) => openShareDialog(context, chat, embed);
  return {
    isOwn: true,
    isPrivate: chat.isPrivate,
    runs: createRuns(context, chat),
    embeds: async (ids) => (await resolver.resolve(ids).catch(throwAsTrouble)).map(opened),
    current: async (ids) => (await resolver.resolveCurrent(ids).catch(throwAsTrouble)).map(opened),
    versions: {
      list: async ({ id }) => (await listVersions(context, id).catch(throwAsTrouble)).map(opened),
      save: mayEdit && chat.keys ? save : undefined,
    },
    share: mayShare && chat.keys ? share : undefined,
    preview: host.setup.appearance.previews_enabled ? ownPreviews(context.remote) : undefined,
    askAbout: (embed) =>
      host.attach({ embedId: embed.id, title: previewTitle(embed) || words.untitled }),
  };
}
