/** An application's files, as its manifest names them. */
import { utf8 } from "../crypto/formats.js";
import { fileName } from "../embed-ui/downloads.js";
import { loadWithChildren } from "../embeds/children.js";
import { fieldsOf } from "../embeds/content.js";
import { Fields } from "../embeds/fields.js";
import { EmbedTrouble, type Library, type OpenedEmbed } from "../embeds/types.js";
import type { Launch } from "../preview-runner/messages.js";
import { zip } from "./zip.js";

const MOST_FILES = 500;

export interface FileReference {
  path: string;
  embedId: string;
}

export function referencesOf(manifest: Fields): FileReference[] {
  return [...manifest.list("file_refs"), ...manifest.list("asset_refs")]
    .slice(0, MOST_FILES)
    .map((reference) => new Fields(reference))
    .map((file) => ({ path: file.line("path"), embedId: file.line("embed_id") }))
    .filter(({ path, embedId }) => path && embedId);
}

/** Loads the latest version of each file. The manifest may name only the application's children. */
export async function loadLaunch(application: OpenedEmbed, library: Library): Promise<Launch> {
  const { parent, children } = await loadWithChildren(application, library);
  const manifest = fieldsOf(parent);
  const reading = referencesOf(manifest).map(async ({ path, embedId }) => {
    const child = children.find(({ id }) => id === embedId);
    if (!child) throw new EmbedTrouble("gone");
    return [path, (await child.file?.()) ?? child.content] as const;
  });
  const files = new Map(await Promise.all(reading));
  const [page = ""] = manifest.texts("entrypoints");
  if (!files.has(page)) throw new EmbedTrouble("unreadable");
  return { files, page };
}

/** Packs the files that Run would use into a ZIP archive. */
export async function loadArchive(application: OpenedEmbed, library: Library): Promise<Blob> {
  const { files } = await loadLaunch(application, library);
  const entries = [...files].map(
    ([path, file]) => [safePath(path), typeof file === "string" ? utf8(file) : file] as const,
  );
  return zip(new Map(entries), new Date());
}

/** Keeps a path inside the archive's folder. A shared manifest may be a stranger's own. */
function safePath(path: string): string {
  return path
    .split("/")
    .map((name) => fileName(name, "").replace(/^\.+/, "_"))
    .join("/");
}
