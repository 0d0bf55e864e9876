import type { Context } from "../context.js";
import { EmbedTrouble, type Opened, Refusal } from "../contract.js";
import type { Words } from "../words/index.js";

/** Adds a version, and has the embed's cards show it. */
export async function saveAndAnnounce(
  latest: Opened,
  next: Pick<Opened, "content" | "preview">,
  { library, saves }: Context,
): Promise<Opened | "stale"> {
  const saved = await library.versions?.save?.(latest, next);
  if (!saved) throw new EmbedTrouble("error");
  if (saved !== "stale") saves.dispatchEvent(new CustomEvent(saved.id, { detail: saved }));
  return saved;
}

/** Newest first. The newest may be news to the embed's cards too. */
export async function listAndAnnounce(embed: Opened, { library, saves }: Context) {
  const [latest, ...older] = (await library.versions?.list(embed)) ?? [];
  if (!latest) throw new EmbedTrouble("gone");
  if (latest.version > embed.version)
    saves.dispatchEvent(new CustomEvent(latest.id, { detail: latest }));
  return [latest, ...older] as const;
}

export function whyNotSaved(error: unknown, words: Words): string {
  if (error instanceof Refusal) return `${words.notSaved} ${error.message}`;
  const isNamed = error instanceof EmbedTrouble && error.trouble !== "error";
  return isNamed ? `${words.notSaved} ${words.troubles[error.trouble]}` : words.notSaved;
}
