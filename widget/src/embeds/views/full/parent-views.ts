/** Embeds whose content is other embeds. */
import { element } from "../../../dom.js";
import { createCard } from "../cards/card.js";
import { unique } from "../fields.js";
import { titleOf } from "../naming.js";
import { createRequest } from "../skills/request.js";
import { fieldsOf } from "./content.js";
import { blank, paragraph } from "./parts.js";
import type { View } from "./screen.js";

/** As many as one batch reads. */
const MOST_CHILDREN = 100;

export const resultsView: View = async (embed, context) => {
  const { words, library } = context;
  const ids = unique(embed.childIds, MOST_CHILDREN);
  const children = ids.length > 0 ? await library.embeds(ids) : [];
  const request = createRequest(words, embed);
  if (children.length === 0) return { content: [request ?? blank(embed, words.results(0))] };
  const fields = fieldsOf(embed);
  const query = fields.line("query") || fields.line("text");
  const cards = children.map((child) => createCard(child, context));
  return {
    content: [
      request ?? paragraph(query === titleOf(embed, words) ? "" : query, "embed-caption"),
      element("div", { class: "embed-results" }, ...cards),
    ],
  };
};
