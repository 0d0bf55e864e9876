/** What a card and a full view both say of an embed: its icon, title and a line of details. */
import { type Child, element } from "../../dom.js";
import { icon } from "../../view/icons.js";
import { isExternal, isWrite } from "./calls.js";
import type { Context } from "./context.js";
import type { Opened } from "./contract.js";
import { Fields } from "./fields.js";
import { formatDuration, formatSize, siteOf } from "./formats.js";
import { embedIcon } from "./icons.js";
import { formatDay, formatPeriod, parseMoment } from "./moments.js";
import type { Words } from "./words/index.js";

export type Kind = keyof Words["kinds"];

type Details = (preview: Fields, words: Words, embed: Opened) => string[];

const counted = (count: number, say: (count: number) => string) => (count ? say(count) : "");
const origin: Details = (preview, words) => [
  siteOf(preview.text("url")),
  formatSize(preview.count("size_bytes"), words.locale),
];

const DETAILS: Record<Kind, Details> = {
  app_skill_use: (_, words, embed) => [
    isWrite(embed) ? words.calls.sent : words.results(new Set(embed.childIds).size),
  ],
  website: (preview) => [preview.line("site_name"), siteOf(preview.text("url"))],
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

/** A newer server may send a type that this widget does not know. */
export function kindOf({ type }: Opened): Kind {
  return Object.hasOwn(DETAILS, type) ? (type as Kind) : "unknown";
}

export function hasVersions({ type }: Opened): boolean {
  return type === "code" || type === "document" || type === "sheet";
}

export function titleOf(embed: Opened, words: Words): string {
  const preview = new Fields(embed.preview);
  return preview.line("title") || preview.line("file_name") || words.kinds[kindOf(embed)];
}

/** Who made this version, if a visitor did. */
export function authorOf(embed: Opened, { words, library }: Pick<Context, "words" | "library">) {
  if (!embed.byVisitor) return "";
  const by = library.isOwn ? words.byYou : words.byVisitor;
  return hasVersions(embed) && embed.version > 1 ? by.edited : by.uploaded;
}

export function createDetails(embed: Opened, context: Pick<Context, "words" | "library">) {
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

/** By the assistant. A call's own second version is only its ending. */
function isRevised({ type, version, byVisitor }: Opened): boolean {
  return version > 1 && !byVisitor && type !== "app_skill_use";
}

/** The type's icon, or for an event a leaf of a calendar. */
export function createEmblem(embed: Opened, { locale }: Words): HTMLElement {
  const start = embed.type === "event" && parseMoment(new Fields(embed.preview).line("start"));
  const content = start
    ? [
        element("small", {}, formatDay(start, locale, "month")),
        element("b", {}, formatDay(start, locale, "day")),
      ]
    : [isWrite(embed) ? icon("check") : embedIcon(kindOf(embed))];
  return element("span", { class: "embed-emblem", "aria-hidden": "true" }, ...content);
}
