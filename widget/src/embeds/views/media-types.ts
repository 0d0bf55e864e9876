/** The only files that are shown inline. SVG or HTML could run on the origin of the host's page. */
import type { Opened } from "./contract.js";
import { Fields } from "./fields.js";

export const INLINE = {
  image: ["png", "jpeg", "gif", "webp", "avif"],
  audio: ["mpeg", "mp4", "x-m4a", "aac", "ogg", "wav", "x-wav", "webm", "flac"],
  video: ["mp4", "webm", "ogg", "quicktime"],
};

export function mediaTypeOf({ preview }: Opened): string {
  return new Fields(preview)
    .line("media_type")
    .replace(/\s*;.*/s, "")
    .toLowerCase();
}

export function hasInline(kind: keyof typeof INLINE, embed: Opened): boolean {
  const mediaType = mediaTypeOf(embed);
  return Boolean(embed.file) && INLINE[kind].some((subtype) => mediaType === `${kind}/${subtype}`);
}
