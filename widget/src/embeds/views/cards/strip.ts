/** The row of pictures on a parent's own card. */
import { type Child, element } from "../../../dom.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { Fields, unique } from "../fields.js";
import { hasInline } from "../media-types.js";
import { createThumbnail } from "../picture.js";
import { whenSeen } from "../states.js";

const MOST_PICTURES = 4;
/** How many children are read to find pictures, if the parent does not say which have one. */
const MOST_SEARCHED = 10;
const PICTURE_PIXELS = 180;

export function createStrip(parent: Opened, { library, signal }: Context): Child {
  const preview = new Fields(parent.preview);
  const ids = preview.hasList("pictures")
    ? unique(preview.texts("pictures"), MOST_PICTURES)
    : unique(parent.childIds, MOST_SEARCHED);
  if (ids.length === 0) return "";
  const strip = element("div", { class: "embed-strip" });
  const show = (children: Opened[]) => {
    if (signal.aborted) return;
    const pictured = children.filter((child) => hasInline("image", child)).slice(0, MOST_PICTURES);
    strip.append(...pictured.map((child) => createThumbnail(child, PICTURE_PIXELS, signal)));
  };
  // The card is whole without its pictures, and the full view names any trouble.
  whenSeen(strip, signal, () => void library.embeds(ids).then(show, () => {}));
  return strip;
}
