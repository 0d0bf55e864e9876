/** The words of the history and of recovery. Every language but English is machine-made. */
import { wordsLoader } from "../../languages/translations.js";
import type { Context } from "../context.js";
import english from "./history-en.js";

export type Words = typeof english;
export type HistoryContext = Context & { text: Words };

export const loadWords = wordsLoader(english, {
  de: () => import("./history-de.js"),
  fr: () => import("./history-fr.js"),
  es: () => import("./history-es.js"),
  pt: () => import("./history-pt.js"),
  ja: () => import("./history-ja.js"),
  ko: () => import("./history-ko.js"),
  "zh-Hans": () => import("./history-zh-hans.js"),
  "zh-Hant": () => import("./history-zh-hant.js"),
  ar: () => import("./history-ar.js"),
});
