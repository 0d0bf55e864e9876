import { type Child, element } from "../../../dom.js";
import { icon } from "../../../view/icons.js";
import type { Library, Opened } from "../contract.js";
import { Fields } from "../fields.js";
import type { Words } from "../words/index.js";

/** In a private conversation, names the host to which a call's arguments went. */
export function createHostNote(words: Words, { type, preview }: Opened, library: Library): Child {
  const host = library.isPrivate && type === "app_skill_use" ? new Fields(preview).line("host") : "";
  return host && element("p", { class: "embed-host" }, icon("external"), words.calls.sentTo(host));
}
