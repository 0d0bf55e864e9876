/** Pictures are drawn on a canvas: a host's CSP may refuse `blob:` and `data:` as a source. */
import { element } from "../../dom.js";
import type { Opened } from "./contract.js";
import { embedIcon } from "./icons.js";
import { mediaTypeOf } from "./media-types.js";
import { whenSeen } from "./states.js";

/** Gives nothing if the file is no picture. `longestSide` bounds the memory that it keeps. */
export async function drawPicture(
  embed: Opened,
  longestSide: number,
  signal: AbortSignal,
): Promise<HTMLCanvasElement | undefined> {
  const bytes = await embed.file?.();
  if (!bytes || signal.aborted) return undefined;
  const file = new Blob([bytes], { type: mediaTypeOf(embed) });
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap) return undefined;
  const scale = Math.min(longestSide / Math.max(bitmap.width, bitmap.height), 1);
  const canvas = element("canvas");
  canvas.width = Math.ceil(bitmap.width * scale);
  canvas.height = Math.ceil(bitmap.height * scale);
  const pen = canvas.getContext("2d");
  if (pen) {
    // A transparent diagram is nearly always meant for a white page.
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.imageSmoothingQuality = "high";
    pen.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  }
  bitmap.close();
  return canvas;
}

/** Reads its file once it is in view. If that fails an icon stays: the full view says why. */
export function createThumbnail(embed: Opened, longestSide: number, signal: AbortSignal) {
  const frame = element("div", { class: "embed-thumbnail" }, embedIcon("image"));
  whenSeen(frame, signal, () => {
    drawPicture(embed, longestSide * Math.min(devicePixelRatio, 2), signal).then(
      (canvas) => canvas && !signal.aborted && frame.firstChild?.replaceWith(canvas),
      () => {},
    );
  });
  return frame;
}
