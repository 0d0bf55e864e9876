import { type Child, element } from "../browser/dom.js";
import { Fields } from "../embeds/fields.js";
import { mediaTypeOf } from "../embeds/media-types.js";
import type { OpenedEmbed } from "../embeds/types.js";
import type { ViewContext } from "./context.js";
import { button, whileBusy } from "./controls.js";
import { embedIcon } from "./icons.js";
import { troubleOf } from "./states.js";

const LONGEST_NAME = 120;
/** Safari reads a blob URL well after the click. */
const BLOB_URL_LIFETIME_MS = 60_000;
const MEDIA_EXTENSIONS = new Map([
  ["image/jpeg", "jpg"],
  ["image/svg+xml", "svg"],
  ["audio/mpeg", "mp3"],
  ["text/plain", "txt"],
]);

/** Makes a safe file name, without folders or invisible characters that disguise an extension. */
export function fileName(title: string, extension: string): string {
  const name =
    title
      .replace(/[\p{C}\\/:*?"<>|]+/gu, " ")
      .trim()
      .slice(-LONGEST_NAME) || "download";
  return !extension || name.toLowerCase().endsWith(`.${extension}`) ? name : `${name}.${extension}`;
}

/** Starts a download, with a media type that no browser displays or runs. */
function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_URL_LIFETIME_MS);
}

export function textDownload(label: string, name: string, content: () => string): HTMLElement {
  return button("action", () => save(name, content()), embedIcon("download"), label);
}

/** The button for an embed's file, and the line that says why it failed. */
export function fileDownload(embed: OpenedEmbed, context: ViewContext): Child[] {
  return embed.file ? lazyDownload(nameOfFile(embed), embed.file, context) : [];
}

/** The button for a file that is loaded on a click, and the line that says why that failed. */
export function lazyDownload(
  name: string,
  load: () => Promise<BlobPart>,
  { words, signal }: ViewContext,
): Child[] {
  const failure = element("p", { class: "form-error", role: "alert" });
  const download = async () => {
    failure.textContent = "";
    try {
      const content = await load();
      if (!signal.aborted) save(name, content);
    } catch (error) {
      failure.textContent = words.troubles[troubleOf(error)];
    }
  };
  const start = () => void whileBusy(control, download);
  const control = button("action", start, embedIcon("download"), words.download);
  return [control, failure];
}

function nameOfFile(embed: OpenedEmbed): string {
  const preview = new Fields(embed.preview);
  if (preview.line("file_name")) return fileName(preview.line("file_name"), "");
  const mediaType = mediaTypeOf(embed);
  const extension = MEDIA_EXTENSIONS.get(mediaType) ?? /\/(\w{2,4})$/.exec(mediaType)?.[1];
  return fileName(preview.line("title"), extension ?? "");
}
