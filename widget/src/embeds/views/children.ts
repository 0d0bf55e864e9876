import { EmbedTrouble, type Library, type Opened } from "./contract.js";

/** The embed as it is now, and its children as they are now, in order. */
export async function loadFamily(
  { id }: Opened,
  library: Library,
): Promise<{ parent: Opened; children: Opened[] }> {
  const load = (ids: string[]) => library.current?.(ids) ?? library.embeds(ids);
  const [parent] = await load([id]);
  if (!parent) throw new EmbedTrouble("gone");
  return { parent, children: await load(parent.childIds) };
}
