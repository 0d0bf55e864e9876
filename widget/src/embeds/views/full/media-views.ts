/** Embeds that are a file. What may not be shown inline is a download. */
import { element, externalLink } from "../../../dom.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { linkAction } from "../controls.js";
import { Fields } from "../fields.js";
import { embedIcon } from "../icons.js";
import { hasInline, mediaTypeOf } from "../media-types.js";
import { titleOf } from "../naming.js";
import { createLoading, loadInto } from "../states.js";
import { fieldsOf } from "./content.js";
import { fileDownload } from "./downloads.js";
import { blank, paragraph, picture, sourceLink } from "./parts.js";
import type { Screen, View } from "./screen.js";

export function fileView(embed: Opened, context: Context): Screen {
  const { words } = context;
  return {
    content: [blank(embed, embed.file ? words.downloadOnly : words.noPreview)],
    actions: [...fileDownload(embed, context), sourceLink(new Fields(embed.preview), words)],
  };
}

export const unknownView: View = (embed, context) => ({
  ...fileView(embed, context),
  content: [
    paragraph(new Fields(embed.preview).line("text")),
    blank(embed, context.words.noPreview),
  ],
});

export const imageView: View = (embed, context) => {
  if (!hasInline("image", embed)) return fileView(embed, context);
  const [alt, title] = [fieldsOf(embed).line("alt"), titleOf(embed, context.words)];
  const caption = paragraph(alt === title ? "" : alt, "embed-caption");
  return { ...fileView(embed, context), content: [picture(embed, alt || title, context), caption] };
};

export const audioView: View = (embed, context) => {
  const screen = fileView(embed, context);
  if (!hasInline("audio", embed)) return screen;
  return { ...screen, content: [player("audio", embed, context)] };
};

export const videoView: View = (embed, context) => {
  const { words } = context;
  const video = fieldsOf(embed);
  const description = paragraph(video.text("description"));
  if (hasInline("video", embed))
    return { ...fileView(embed, context), content: [player("video", embed, context), description] };
  const hasPoster = hasInline("image", embed);
  if (embed.file && !hasPoster) return fileView(embed, context);
  const poster = hasPoster ? picture(embed, titleOf(embed, words), context) : blank(embed, "");
  const play = externalLink(video.text("url"), embedIcon("play"));
  play?.setAttribute("class", "embed-play");
  play?.setAttribute("aria-label", words.watch);
  return {
    content: [element("div", { class: "embed-poster" }, poster, play ?? ""), description],
    actions: [linkAction(video.text("url"), embedIcon("video"), words.watch)],
  };
};

function player(tag: "audio" | "video", embed: Opened, context: Context): HTMLElement {
  const { words, signal } = context;
  const frame = element("div", { class: "embed-player" }, createLoading(words));
  const show = (bytes: BlobPart = "") => {
    const src = URL.createObjectURL(new Blob([bytes], { type: mediaTypeOf(embed) }));
    const label = titleOf(embed, words);
    const media = element(tag, { src, controls: "", playsinline: "", "aria-label": label });
    // The host's CSP may refuse the address, or the browser the codec.
    media.addEventListener("error", () => frame.replaceChildren(blank(embed, words.cannotPlay)));
    signal.addEventListener("abort", () => {
      media.pause();
      URL.revokeObjectURL(src);
    });
    frame.replaceChildren(media);
  };
  loadInto(frame, context, async () => embed.file?.(), show);
  return frame;
}
