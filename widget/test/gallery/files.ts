/** The samples' files, made in the browser so that the repository holds no binaries. */
import type { Bytes } from "../../src/crypto/formats.js";

type Pen = OffscreenCanvasRenderingContext2D;

const bytesOf = async (blob: Blob): Promise<Bytes> => new Uint8Array(await blob.arrayBuffer());

export const text = (content: string) => () => bytesOf(new Blob([content]));

async function png(width: number, height: number, paint: (pen: Pen) => void): Promise<Bytes> {
  const canvas = new OffscreenCanvas(width, height);
  paint(canvas.getContext("2d")!);
  return bytesOf(await canvas.convertToBlob());
}

export const landscape = (hue: number) => () =>
  png(960, 540, (pen) => {
    const sky = pen.createLinearGradient(0, 0, 0, 400);
    sky.addColorStop(0, `hsl(${hue} 65% 72%)`);
    sky.addColorStop(1, "#fdebd0");
    pen.fillStyle = sky;
    pen.fillRect(0, 0, 960, 540);
    pen.fillStyle = "#fffaf0";
    pen.fill(new Path2D("M700 120a56 56 0 1 0 1 0z"));
    const ridges = [
      "0 360 190 200 340 320 480 230 720 380 960 270",
      "0 420 280 330 560 430 960 360",
    ];
    for (const [depth, ridge] of [...ridges, "0 470 420 500 760 440 960 480"].entries()) {
      pen.fillStyle = `hsl(${hue} 30% ${56 - 16 * depth}%)`;
      pen.fill(new Path2D(`M${ridge}V540H0z`));
    }
  });

export const printedPage = () =>
  png(840, 1188, (pen) => {
    pen.font = "bold 36px sans-serif";
    pen.fillText("4. Caring for your tent", 80, 110);
    pen.font = "21px serif";
    const lines = [
      "Dry the tent completely before you store it. Damp fabric grows mould within days.",
      "Wash it by hand in cold water, without detergent, and hang it in the shade.",
      "Brush sand out of the zips, and wipe the poles after a night by the sea.",
    ];
    for (let line = 0; line < 24; line++)
      if (line % 4 < 3) pen.fillText(lines[line % 4] ?? "", 80, 175 + 36 * line);
  });

/** A second of silence: 8 bits at 8 kHz. */
export function sound(): Promise<Bytes> {
  const samples = new Uint8Array(8000).fill(128);
  const words = (...values: number[]) => Uint32Array.from(values);
  const format = words(16, 0x10001, 8000, 8000, 0x80001);
  return bytesOf(new Blob(["RIFF", words(8036), "WAVEfmt ", format, "data", words(8000), samples]));
}
