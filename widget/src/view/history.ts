import type { Conversation } from "@citewell/client/conversation_pb";
import { failureOf, isUnusable } from "../core/failure.js";
import { element } from "../dom.js";
import { iconButton, textButton } from "./buttons.js";
import { type Context, subheading } from "./context.js";
import { createNotice } from "./notice.js";

/** The visitor's own conversations, to open or to delete. */
export class History {
  readonly element = element("div", { class: "history", tabindex: "-1" });
  private readonly status = element("div", { class: "history-status", "aria-live": "polite" });
  private readonly list = element("ul");

  constructor(
    private readonly context: Context,
    private readonly onChosen: (conversationId: string) => void,
  ) {
    this.element.append(subheading(context, {}, context.text.history), this.status, this.list);
    void this.attempt(async () => {
      const conversations = await context.server.conversations();
      this.list.replaceChildren(...conversations.map((one) => this.createRow(one)));
      if (conversations.length === 0) this.status.append(context.text.noHistory);
    });
  }

  private async attempt(work: () => Promise<void>): Promise<void> {
    this.status.replaceChildren();
    try {
      await work();
    } catch (error) {
      const retry = () => {
        this.element.focus();
        void this.attempt(work);
      };
      this.status.append(createNotice(this.context.text, failureOf(error), retry));
    }
  }

  private createRow({ id, title, createTime }: Conversation): HTMLElement {
    const { text } = this.context;
    const when = new Date(Number(createTime?.seconds) * 1000);
    const open = element(
      "button",
      { class: "history-open" },
      element("bdi", {}, title),
      element("small", {}, when.toLocaleString(text.locale, { dateStyle: "medium", timeStyle: "short" })),
    );
    open.addEventListener("click", () => this.onChosen(id));
    const bin = iconButton("bin", `${text.delete}: ${title}`, () => {
      const question = element(
        "p",
        { class: "history-confirm", id: `delete-${id}` },
        element("bdi", {}, title),
        element("small", {}, text.confirmDelete),
      );
      const confirm = textButton(text.delete, () => this.delete(id, row), "action danger");
      cancel.setAttribute("aria-describedby", question.id);
      row.replaceChildren(question, confirm, cancel);
      cancel.focus();
    });
    const cancel = textButton(text.cancel, () => {
      row.replaceChildren(open, bin);
      bin.focus();
    });
    const row = element("li", {}, open, bin);
    return row;
  }

  private delete(id: string, row: HTMLElement): void {
    const { text, server, conversation } = this.context;
    void this.attempt(async () => {
      await server.delete(id).catch((error: unknown) => {
        if (!isUnusable(error)) throw error; // Otherwise another tab was first.
      });
      if (conversation.id === id) void conversation.show("");
      this.element.focus();
      row.remove();
      this.status.append(text.deleted);
    });
  }
}
