/** An application's files, as its manifest names them. */
import type { Launch } from "../../preview-runner/messages.js";
import { loadFamily } from "../views/children.js";
import { EmbedTrouble, type Library, type Opened } from "../views/contract.js";
import { Fields } from "../views/fields.js";
import { fieldsOf } from "../views/full/content.js";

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

/** The latest version of each. A manifest gets its own children, whatever else it names. */
export async function loadLaunch(application: Opened, library: Library): Promise<Launch> {
  const { parent, children } = await loadFamily(application, library);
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
