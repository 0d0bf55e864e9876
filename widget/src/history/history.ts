import { addStyles, element } from "../browser/dom.js";
import { failureOf } from "../chat/failure.js";
import { canEncrypt } from "../chat/keychain.js";
import type { ListedConversation } from "../chat/server.js";
import { loadHistoryWords } from "../i18n/history-words.js";
import { iconButton, textButton } from "../ui/buttons.js";
import { cancelButton } from "../ui/confirmation.js";
import { icon } from "../ui/icons.js";
import { createNotice } from "../ui/notice.js";
import { subheading } from "../ui/subheading.js";
import type { HistoryContext, HistoryHost } from "./context.js";
import { Recovery } from "./recovery.js";

const styled = new WeakSet<ShadowRoot>();

export async function showHistory(
  context: HistoryHost,
  place: HTMLElement,
  onChosen: (conversationId: string) => void,
): Promise<void> {
  const text = { ...context.text, ...(await loadHistoryWords(context.setup.language)) };
  if (place.parentNode) new History({ ...context, text }, place, onChosen);
}

/** The visitor's own conversations, to open or to delete. */
class History {
  private readonly status = element("div", { class: "history-status", "aria-live": "polite" });
  private readonly list = element("ul");
  private recovery?: HTMLElement;

  constructor(
    private readonly context: HistoryContext,
    private readonly place: HTMLElement,
    private readonly onChosen: (conversationId: string) => void,
  ) {
    const { shadow } = context.setup;
    if (!styled.has(shadow)) addStyles(shadow, HISTORY_STYLES);
    styled.add(shadow);
    place.append(subheading(context, {}, context.text.history), this.status, this.list);
    void this.attempt(() => this.fill());
  }

  private async fill(news = ""): Promise<void> {
    const { text, server, project, keychain } = this.context;
    const conversations = await server.conversations();
    this.list.replaceChildren(...conversations.map((one) => this.createRow(one)));
    this.status.append(conversations.length === 0 ? text.noHistory : news);
    if (!canEncrypt()) return;
    this.recovery = new Recovery(this.context, await project.id(), () => {
      this.place.focus();
      this.recovery?.remove();
      void this.attempt(() => this.fill(keychain.isSaved ? text.recovered : text.unsavedKey));
    }).element;
    this.place.append(this.recovery);
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    this.status.replaceChildren();
    try {
      await work();
    } catch (error) {
      const retry = () => {
        this.place.focus();
        void this.attempt(work);
      };
      this.status.append(createNotice(this.context.text, failureOf(error), retry));
    }
  }

  private createRow(listed: ListedConversation): HTMLElement {
    const { text, setup } = this.context;
    const hasShares = setup.appearance.visitor_shares_enabled;
    const { id, title = text.unreadable, createTime, isPrivate } = listed;
    const when = new Date(Number(createTime?.seconds) * 1000);
    const date = when.toLocaleString(text.locale, { dateStyle: "medium", timeStyle: "short" });
    const open = element(
      "button",
      { class: "history-open" },
      element("bdi", {}, title),
      element("small", {}, date, ...(isPrivate ? [icon("lock"), text.private] : [])),
    );
    open.addEventListener("click", () => this.onChosen(id));
    const bin = iconButton("bin", `${text.delete}: ${title}`, () => {
      const question = element(
        "p",
        { class: "history-confirm", id: `delete-${id}` },
        element("bdi", {}, title),
        element("small", {}, text.confirmDelete, hasShares ? ` ${text.endsShares}` : ""),
      );
      const confirm = textButton(text.delete, () => this.delete(id, row), "action danger");
      cancel.setAttribute("aria-describedby", question.id);
      row.replaceChildren(question, confirm, cancel);
      cancel.focus();
    });
    const cancel = cancelButton(text, () => {
      row.replaceChildren(open, bin);
      bin.focus();
    });
    const row = element("li", {}, open, bin);
    return row;
  }

  private delete(id: string, row: HTMLElement): void {
    const { text, deleteConversation } = this.context;
    void this.attempt(async () => {
      await deleteConversation(id);
      this.place.focus();
      row.remove();
      this.status.append(text.deleted);
    });
  }
}
