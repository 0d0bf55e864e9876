/** What stands beside an answer: the children that a parent has chosen to show. */
import { element } from "../../../dom.js";
import { cardIdsOf, isWrite } from "../calls.js";
import type { Context } from "../context.js";
import { EmbedTrouble, type Opened } from "../contract.js";
import { button } from "../controls.js";
import { Fields } from "../fields.js";
import { embedIcon } from "../icons.js";
import { createHostNote } from "../skills/host-note.js";
import { loadInto, whenSeen } from "../states.js";
import { createCard } from "./card.js";

export function createCards(embed: Opened, context: Context): HTMLElement {
  const ids = cardIdsOf(embed);
  const { words, library } = context;
  const skill = new Fields(embed.preview).line("skill");
  const list = element("div", { class: "embed-cards", "data-skill": skill });
  const note = createHostNote(words, embed, library);
  if (ids.length === 0) {
    list.append(createCard(embed, context), note);
    return list;
  }
  const show = (children: Opened[]) => {
    if (children.length === 0) throw new EmbedTrouble("gone");
    const cards = children.map((child) => createCard(child, context, true));
    // A write's own card leads to what was sent.
    list.replaceChildren(isWrite(embed) ? createCard(embed, context) : "", ...cards, note);
    if (embed.childIds.some((id) => !ids.includes(id))) list.append(linkToAll(embed, context));
  };
  // One that is not its child is one that it has edited, so a copy would be out of date.
  const hasEdited = ids.some((id) => !embed.childIds.includes(id));
  const load = () => (hasEdited && library.current?.(ids)) || library.embeds(ids);
  list.append(...ids.map(() => element("div", { class: "embed-skeleton" })));
  whenSeen(list, context.signal, () => loadInto(list, context, load, show));
  return list;
}

function linkToAll(parent: Opened, { words, open }: Context): HTMLElement {
  const link = button("embed-all", () => open(parent), words.allResults, embedIcon("next"));
  link.dataset.embed = parent.id;
  return link;
}
