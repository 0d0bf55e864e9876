import { failureOf } from "../core/failure.js";
import type { Bytes } from "../crypto/formats.js";
import type { EmbedHost, Embeds, EmbedsModule } from "../embeds/contract.js";
import type { Words } from "../languages/index.js";
import { lazy } from "../lazy.js";
import { createNotice } from "./notice.js";

const loadModule = lazy<EmbedsModule>(() => import("../embeds/index.js"));

/** The code for embeds, which a plain answer never loads. */
export class LazyEmbeds {
  private loading?: Promise<Embeds>;
  /** Grows with each `reset`, which drops what is still waiting for the code. */
  private era = 0;

  constructor(
    private readonly text: Words,
    private readonly host: () => EmbedHost,
  ) {}

  /** If the code does not load, `place` says so and offers to try again. */
  async use(place: HTMLElement, act: (embeds: Embeds) => unknown, era = this.era): Promise<void> {
    const embeds = await this.load().catch((error: unknown) => {
      const notice = createNotice(this.text, failureOf(error), () => {
        notice.remove();
        void this.use(place, act, era);
      });
      place.querySelector(":scope > .notice")?.remove();
      place.append(notice);
    });
    if (embeds && era === this.era) await act(embeds);
  }

  async dataKey(embedId: string, version: number): Promise<Bytes> {
    return (await this.load()).dataKey(embedId, version);
  }

  reset(): void {
    this.era++;
    this.loading?.then((embeds) => embeds.reset()).catch(() => {});
  }

  /** The copies are ciphertext and expire, so a failure here is not the visitor's concern. */
  async forget(conversationId?: string): Promise<void> {
    await this.load()
      .then((embeds) => embeds.forget(conversationId))
      .catch(() => {});
  }

  private load(): Promise<Embeds> {
    return (this.loading ??= loadModule()
      .then((module) => module.createEmbeds(this.host()))
      .catch((error: unknown) => {
        this.loading = undefined;
        throw error;
      }));
  }
}
