/** The words of uploads, edits and shares. Every language but English is machine-made. */
import { wordsLoader } from "../../languages/translations.js";
import english from "./flow-en.js";

export type Words = typeof english;

export const loadWords = wordsLoader(english, {
  de: () => import("./flow-de.js"),
  fr: () => import("./flow-fr.js"),
  es: () => import("./flow-es.js"),
  pt: () => import("./flow-pt.js"),
  ja: () => import("./flow-ja.js"),
  ko: () => import("./flow-ko.js"),
  "zh-Hans": () => import("./flow-zh-hans.js"),
  "zh-Hant": () => import("./flow-zh-hant.js"),
  ar: () => import("./flow-ar.js"),
});

export function formatTime({ locale }: Words, time?: { seconds: bigint }): string {
  const date = new Date(Number(time?.seconds ?? 0) * 1000);
  return date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
