/** What stands beside an answer: the children that a parent has chosen to show. */
import { element } from "../../../dom.js";
import { cardIdsOf } from "../calls.js";
import type { Context } from "../context.js";
import { EmbedTrouble, type Opened } from "../contract.js";
import { button } from "../controls.js";
import { embedIcon } from "../icons.js";
import { loadInto, whenSeen } from "../states.js";
import { createCard } from "./card.js";

export function createCards(embed: Opened, context: Context): HTMLElement {
  const ids = cardIdsOf(embed);
  const list = element("div", { class: "embed-cards" });
  if (ids.length === 0) {
    list.append(createCard(embed, context));
    return list;
  }
  const show = (children: Opened[]) => {
    if (children.length === 0) throw new EmbedTrouble("gone");
    list.replaceChildren(...children.map((child) => createCard(child, context, true)));
    if (embed.childIds.some((id) => !ids.includes(id))) list.append(linkToAll(embed, context));
  };
  list.append(...ids.map(() => element("div", { class: "embed-skeleton" })));
  whenSeen(list, context.signal, () => {
    loadInto(list, context, () => context.library.embeds(ids), show);
  });
  return list;
}

function linkToAll(parent: Opened, { words, open }: Context): HTMLElement {
  const link = button("embed-all", () => open(parent), words.allResults, embedIcon("next"));
  link.dataset.embed = parent.id;
  return link;
}
