/** Opens an embed's full view by its id, and waits for one that is still processing. */
import { EmbedStatus } from "@citewell/client/embed_reference_pb";
import { element } from "../dom.js";
import type { Context } from "./context.js";
import { troubleOfCall } from "./remote.js";
import { Slot } from "./slot.js";
import type { Library } from "./views/contract.js";
import type { Watch } from "./watch.js";

export async function openEmbed(
  context: Context,
  library: Library,
  watch: Watch,
  embedId: string,
): Promise<void> {
  const { views, words, signal } = context;
  try {
    const [embed] = await library.embeds([embedId]);
    if (signal.aborted) return;
    if (embed) views.open(embed, library);
    else showUnfinished(context, library, watch, embedId);
  } catch (error) {
    if (signal.aborted) return;
    const retry = () => {
      dialog.close();
      void openEmbed(context, library, watch, embedId);
    };
    const dialog = views.dialog(words.untitled, views.trouble(troubleOfCall(error), retry));
  }
}

/** It has no version, and only the watch can tell whether it ever will. */
function showUnfinished(context: Context, library: Library, watch: Watch, embedId: string): void {
  const place = element("div");
  const dialog = context.views.dialog(context.words.untitled, place);
  const slot = new Slot(context, library, watch, place, embedId, (embed) => {
    dialog.close();
    context.views.open(embed, library);
  });
  dialog.addEventListener("close", () => slot.end());
  slot.show({ status: EmbedStatus.PROCESSING, cardCount: 0 });
}
