import { type Child, element } from "../../../dom.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { button, whileBusy } from "../controls.js";
import { Fields } from "../fields.js";
import { embedIcon } from "../icons.js";
import { mediaTypeOf } from "../media-types.js";
import { troubleOf } from "../states.js";

const LONGEST_NAME = 120;
/** Safari reads the address well after the click. */
const ADDRESS_LIFE_MS = 60_000;
const MEDIA_EXTENSIONS = new Map([
  ["image/jpeg", "jpg"],
  ["image/svg+xml", "svg"],
  ["audio/mpeg", "mp3"],
  ["text/plain", "txt"],
]);

/** Without folders, and without the unseen characters that can disguise an extension. */
export function fileName(title: string, extension: string): string {
  const name =
    title
      .replace(/[\p{C}\\/:*?"<>|]+/gu, " ")
      .trim()
      .slice(-LONGEST_NAME) || "download";
  return !extension || name.toLowerCase().endsWith(`.${extension}`) ? name : `${name}.${extension}`;
}

/** Whatever it holds, its type is one that no browser shows or runs. */
function save(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), ADDRESS_LIFE_MS);
}

export function textDownload(label: string, name: string, content: () => string): HTMLElement {
  return button("action", () => save(name, content()), embedIcon("download"), label);
}

/** The button for an embed's file, and the line that says why it failed. */
export function fileDownload(embed: Opened, { words, signal }: Context): Child[] {
  if (!embed.file) return [];
  const failure = element("p", { class: "form-error", role: "alert" });
  const download = async () => {
    failure.textContent = "";
    try {
      const bytes = await embed.file?.();
      if (bytes && !signal.aborted) save(nameOfFile(embed), bytes);
    } catch (error) {
      failure.textContent = words.troubles[troubleOf(error)];
    }
  };
  const start = () => void whileBusy(control, download);
  const control = button("action", start, embedIcon("download"), words.download);
  return [control, failure];
}

function nameOfFile(embed: Opened): string {
  const preview = new Fields(embed.preview);
  if (preview.line("file_name")) return fileName(preview.line("file_name"), "");
  const mediaType = mediaTypeOf(embed);
  const extension = MEDIA_EXTENSIONS.get(mediaType) ?? /\/(\w{2,4})$/.exec(mediaType)?.[1];
  return fileName(preview.line("title"), extension ?? "");
}
