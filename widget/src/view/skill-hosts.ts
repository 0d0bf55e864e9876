/** Loaded only for a private project whose skills reach other hosts. */
import type { Setup } from "../contract.js";
import { loadWords } from "../embeds/views/words/index.js";

export async function describeHosts({ language, appearance }: Setup): Promise<string> {
  const { locale, calls } = await loadWords(language);
  return calls.maySendTo(new Intl.ListFormat(locale).format(appearance.skill_hosts ?? []));
}
