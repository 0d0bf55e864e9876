import { type Conversation, type Exchange, hasEnded } from "../core/conversation.js";
import { element } from "../dom.js";
import { text } from "../text.js";
import { Reply } from "./reply.js";

/** Within this many pixels of the end, the visitor counts as following the reply. */
const FOLLOWING_DISTANCE = 8;
/** Room above a long reply, so that the end of its question stays in view. */
const QUESTION_ROOM = 84;

/** The scrolling list of questions and replies. */
export class Transcript {
  readonly element = element(
    "div",
    { class: "transcript", role: "region", tabindex: "0", "aria-label": text.conversation },
    element(
      "div",
      { class: "welcome" },
      element("h3", {}, text.welcomeTitle),
      element("p", {}, text.welcome),
    ),
  );
  private latest?: { exchange: Exchange; reply: Reply };
  private frame = 0;

  constructor(
    conversation: Conversation,
    private readonly onRetry: () => void,
  ) {
    conversation.subscribe((exchange) => this.show(exchange));
  }

  private show(exchange: Exchange): void {
    const reply = this.latest?.exchange === exchange ? this.latest.reply : this.add(exchange);
    const draw = () => this.following(reply, () => reply.update(exchange));
    // Tokens can outrun the screen, so those within one frame are drawn together.
    cancelAnimationFrame(this.frame);
    if (exchange.text && !hasEnded(exchange)) this.frame = requestAnimationFrame(draw);
    else draw();
  }

  private add(exchange: Exchange): Reply {
    this.latest?.reply.withdrawRetry();
    const reply = new Reply(this.onRetry);
    this.latest = { exchange, reply };
    this.element.append(
      element("h3", { class: "unseen" }, text.youAsked),
      element("p", { class: "question", dir: "auto" }, exchange.question),
      reply.element,
    );
    this.element.scrollTop = this.element.scrollHeight;
    return reply;
  }

  /** Scrolls with a change only for a visitor at the end, and not past what they have yet to read. */
  private following(reply: Reply, change: () => void): void {
    const { scrollTop, scrollHeight, clientHeight } = this.element;
    change();
    if (scrollHeight - clientHeight - scrollTop > FOLLOWING_DISTANCE) return;
    const replyStart = reply.element.offsetTop - QUESTION_ROOM;
    const readingOn = scrollTop > replyStart + FOLLOWING_DISTANCE;
    this.element.scrollTop = readingOn ? this.element.scrollHeight : replyStart;
  }
}
