/** The words of the handoff form. Every language but English is machine-made. */
import { wordsLoader } from "../../languages/translations.js";
import english from "./handoff-en.js";

export type Words = typeof english;

export const loadWords = wordsLoader(english, {
  de: () => import("./handoff-de.js"),
  fr: () => import("./handoff-fr.js"),
  es: () => import("./handoff-es.js"),
  pt: () => import("./handoff-pt.js"),
  ja: () => import("./handoff-ja.js"),
  ko: () => import("./handoff-ko.js"),
  "zh-Hans": () => import("./handoff-zh-hans.js"),
  "zh-Hant": () => import("./handoff-zh-hant.js"),
  ar: () => import("./handoff-ar.js"),
});
