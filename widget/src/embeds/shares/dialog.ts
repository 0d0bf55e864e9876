/** The dialog that makes a share's link, and lists the conversation's shares. */
import { ShareMode } from "@citewell/client/embed_pb";
import { element } from "../../dom.js";
import { copyButton } from "../../view/buttons.js";
import type { Context } from "../context.js";
import type { OpenChat } from "../contract.js";
import { type Cause, causeOf, problemNotice } from "../problems.js";
import { previewTitle } from "../records.js";
import type { Opened } from "../views/contract.js";
import type { Words } from "../words/index.js";
import { createShare } from "./create.js";
import { createForm } from "./form.js";
import { ShareList } from "./list.js";

/** A share's size is checked here, so the limit that the server names is that of their number. */
const MEANINGS: Record<string, Cause> = {
  TOO_LARGE: "manyShares",
  PERMISSION_DENIED: "sharesOff",
};

/** For the embed, or without one for the whole conversation. */
export function openShareDialog(context: Context, chat?: OpenChat, embed?: Opened): void {
  const { words, views, chats } = context;
  const title = embed ? words.shareEmbed(previewTitle(embed) || words.untitled) : words.shareChat;
  if (chat?.keys) {
    chats.note(chat);
    views.dialog(title, ...createParts(context, { ...chat, keys: chat.keys }, embed));
  } else {
    const cause = !isSecureContext ? "insecure" : chat ? "keyless" : "emptyChat";
    views.dialog(title, problemNotice(words, cause));
  }
}

function createParts(context: Context, chat: Required<OpenChat>, embed?: Opened): HTMLElement[] {
  const { words } = context;
  const outcome = element("div", { class: "share-outcome" });
  let shownId = "";
  const list = new ShareList(context, chat.id, (revokedId) => {
    if (revokedId !== shownId) return;
    outcome.replaceChildren();
    form.hidden = false;
  });
  const form = createForm(words, async (terms) => {
    outcome.replaceChildren();
    try {
      const { id, link } = await createShare(context, chat, embed, terms);
      shownId = id;
      showLink(outcome, words, link, terms.shareMode);
      form.hidden = true;
    } catch (error) {
      outcome.replaceChildren(problemNotice(words, causeOf(error, MEANINGS)));
    }
    void list.load();
  });
  void list.load();
  const scope = element("p", { class: "form-hint" }, embed ? words.embedScope : words.chatScope);
  return [scope, form, outcome, list.element];
}

function showLink(outcome: HTMLElement, words: Words, link: string, mode: ShareMode): void {
  const input = element("input", { readonly: "", dir: "ltr", "aria-label": words.link });
  input.value = link;
  input.addEventListener("focus", () => input.select());
  const advice = mode === ShareMode.PUBLIC ? words.copyNow : `${words.copyNow} ${words.pasteIt}`;
  input.setAttribute("aria-description", advice);
  outcome.replaceChildren(
    element(
      "div",
      { class: "form-row" },
      input,
      ...copyButton(words.copyLink, words.copied, () => link),
    ),
    element("p", { class: "form-hint" }, advice),
  );
  input.focus();
  input.scrollLeft = 0;
}
