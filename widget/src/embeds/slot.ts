/** The place of one embed in the transcript, from its placeholder to its cards. */
import { type EmbedReference, EmbedStatus } from "@citewell/client/embed_reference_pb";
import { element } from "../dom.js";
import type { Context } from "./context.js";
import { troubleOfCall } from "./remote.js";
import type { Library, Opened, Trouble } from "./views/contract.js";
import type { Watch } from "./watch.js";

type State = Pick<EmbedReference, "status" | "cardCount">;

const GONE: State = { status: EmbedStatus.UNSPECIFIED, cardCount: 0 };

export class Slot {
  /** Ends what is on show, and drops what is still on its way for it. */
  private step = new AbortController();

  constructor(
    private readonly context: Context,
    private readonly library: Library,
    private readonly watch: Watch,
    private readonly container: HTMLElement,
    private readonly embedId: string,
    /** Takes the finished embed, in place of its cards being drawn. */
    private readonly onFinished?: (embed: Opened) => void,
  ) {}

  show(state: State): void {
    const signal = this.nextStep();
    if (state.status === EmbedStatus.PROCESSING) this.showPlaceholder(state, signal);
    else if (state.status === EmbedStatus.FINISHED) this.showFinished(state);
    else if (state.status === EmbedStatus.CANCELLED) this.showTrouble("cancelled");
    else if (state.status === EmbedStatus.UNSPECIFIED) this.showGone();
    else this.showTrouble("error");
  }

  end(): void {
    this.step.abort();
  }

  private nextStep(): AbortSignal {
    this.step.abort();
    return (this.step = new AbortController()).signal;
  }

  private showPlaceholder(state: State, signal: AbortSignal): void {
    const cancel = async () => {
      try {
        const ended = await this.context.remote.embeds.cancelEmbed({ embedId: this.embedId });
        if (!signal.aborted) this.show(ended);
      } catch (error) {
        // The watch goes on, so a result still takes this notice's place.
        if (!signal.aborted) this.showTrouble(troubleOfCall(error), () => this.show(state));
      }
    };
    this.draw(this.context.views.placeholder(() => void cancel()));
    const onRefused = () => this.showTrouble("error", () => this.show(state));
    this.watch.follow(this.embedId, (ended) => this.show(ended ?? GONE), signal, onRefused);
  }

  private showFinished({ cardCount }: State): void {
    if (cardCount === 0 && !this.onFinished) return this.draw();
    // They hold the cards' room, so that the transcript does not jump.
    const skeletons = Array.from({ length: cardCount }, () =>
      element("div", { class: "embed-skeleton" }),
    );
    this.draw(element("div", { class: "embed-cards" }, ...skeletons));
    void this.showCards();
  }

  private async showCards(): Promise<void> {
    const { resolver, views } = this.context;
    const signal = this.nextStep();
    try {
      const [embed] = await this.library.embeds([this.embedId]);
      if (signal.aborted) return;
      if (!embed) return this.showGone();
      if (this.onFinished) return this.onFinished(embed);
      const shown = [embed.id, ...embed.childIds];
      resolver.subscribe((id) => shown.includes(id) && void this.showCards(), signal);
      this.draw(views.cards(embed, this.library, signal));
    } catch (error) {
      if (!signal.aborted) this.showTrouble(troubleOfCall(error), () => void this.showCards());
    }
  }

  private showGone(): void {
    void this.context.resolver.drop(this.embedId);
    this.showTrouble("gone");
  }

  private showTrouble(trouble: Trouble, retry?: () => void): void {
    this.draw(this.context.views.trouble(trouble, retry));
  }

  /** Focus stays in the slot when the button that had it goes. */
  private draw(...content: HTMLElement[]): void {
    const { container } = this;
    if (container.matches(":focus-within")) {
      container.tabIndex = -1;
      container.focus({ preventScroll: true });
    }
    container.replaceChildren(...content);
  }
}
