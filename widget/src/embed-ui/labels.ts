/** The icon, title and line of details that label an embed, on its card and in its full view. */
import { type Child, element } from "../browser/dom.js";
import { isExternal, isWrite } from "../embeds/calls.js";
import { formatDay, formatPeriod, parseEventTime } from "../embeds/event-times.js";
import { Fields } from "../embeds/fields.js";
import type { OpenedEmbed } from "../embeds/types.js";
import type { EmbedWords } from "../i18n/embed-words.js";
import { icon } from "../ui/icons.js";
import type { ViewContext } from "./context.js";
import { formatDuration, formatSize, siteOf } from "./formats.js";
import { embedIcon } from "./icons.js";

export type Kind = keyof EmbedWords["kinds"];

type Details = (preview: Fields, words: EmbedWords, embed: OpenedEmbed) => string[];

const counted = (count: number, say: (count: number) => string) => (count ? say(count) : "");
const origin: Details = (preview, words) => [
  siteOf(preview.text("url")),
  formatSize(preview.count("size_bytes"), words.locale),
];

const DETAILS: Record<Kind, Details> = {
  app_skill_use: (_, words, embed) => [
    isWrite(embed) ? words.calls.sent : words.results(new Set(embed.childIds).size),
  ],
  website: (preview, words) => [
    preview.line("site_name"),
    // The date comes before the host, because a long line is cut at its end.
    formatPeriod(preview.line("published"), "", words.locale),
    siteOf(preview.text("url")),
  ],
  document: (preview, words, embed) => [words.kinds.document, ...origin(preview, words, embed)],
  pdf: (preview, words, embed) => [
    words.kinds.pdf,
    counted(preview.count("page"), words.page),
    ...origin(preview, words, embed),
  ],
  code: (preview, words) => [
    preview.line("language"),
    counted(preview.count("lines"), words.lines),
  ],
  sheet: (preview, words) => [words.kinds.sheet, counted(preview.count("row_count"), words.rows)],
  place: (preview, words, embed) => [words.kinds.place, ...origin(preview, words, embed)],
  event: (preview, words) => [
    formatPeriod(preview.line("start"), preview.line("end"), words.locale),
  ],
  video: (preview, words, embed) => [
    words.kinds.video,
    formatDuration(preview.count("duration_seconds")),
    ...origin(preview, words, embed),
  ],
  image: (preview, words, embed) => [words.kinds.image, ...origin(preview, words, embed)],
  audio: (preview, words, embed) => [words.kinds.audio, ...origin(preview, words, embed)],
  file: (preview, words, embed) => [words.kinds.file, ...origin(preview, words, embed)],
  application: (preview, words) => [
    preview.line("runtime"),
    counted(preview.count("file_count"), words.files),
  ],
  unknown: () => [],
};

/** Returns the embed's type, or "unknown" for a type that only a newer server knows. */
export function kindOf({ type }: OpenedEmbed): Kind {
  return Object.hasOwn(DETAILS, type) ? (type as Kind) : "unknown";
}

export function hasVersions({ type }: OpenedEmbed): boolean {
  return type === "code" || type === "document" || type === "sheet";
}

export function titleOf(embed: OpenedEmbed, words: EmbedWords): string {
  const preview = new Fields(embed.preview);
  return preview.line("title") || preview.line("file_name") || words.kinds[kindOf(embed)];
}

/** Who made this version, if a visitor did. */
export function authorOf(
  embed: OpenedEmbed,
  { words, library }: Pick<ViewContext, "words" | "library">,
) {
  if (!embed.byVisitor) return "";
  const by = library.isOwn ? words.byYou : words.byVisitor;
  return hasVersions(embed) && embed.version > 1 ? by.edited : by.uploaded;
}

export function createDetails(embed: OpenedEmbed, context: Pick<ViewContext, "words" | "library">) {
  const { words } = context;
  const kind = kindOf(embed);
  const known = new Set(DETAILS[kind](new Fields(embed.preview), words, embed).filter(Boolean));
  const parts = [...(known.size ? known : [words.kinds[kind]])];
  if (isRevised(embed)) parts.push(words.version(embed.version));
  const line = parts.flatMap((part, at): Child[] => [at ? " · " : "", element("bdi", {}, part)]);
  const marks = [authorOf(embed, context), isExternal(embed) ? words.calls.external : ""].map(
    (mark) => mark && element("span", { class: "embed-author" }, mark),
  );
  return element("p", { class: "embed-details" }, element("span", {}, ...line), ...marks);
}

/** Whether the assistant has edited it. A call's second version is only its result. */
function isRevised({ type, version, byVisitor }: OpenedEmbed): boolean {
  return version > 1 && !byVisitor && type !== "app_skill_use";
}

/** Draws the type's icon, or for an event its month and day. */
export function createTypeIcon(embed: OpenedEmbed, { locale }: EmbedWords): HTMLElement {
  const start = embed.type === "event" && parseEventTime(new Fields(embed.preview).line("start"));
  const content = start
    ? [
        element("small", {}, formatDay(start, locale, "month")),
        element("b", {}, formatDay(start, locale, "day")),
      ]
    : [isWrite(embed) ? icon("check") : embedIcon(kindOf(embed))];
  return element("span", { class: "embed-emblem", "aria-hidden": "true" }, ...content);
}
