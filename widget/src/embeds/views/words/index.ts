/** The views' words. Every language but English is machine-made, and loads when it is used. */
import { wordsLoader } from "../../../languages/translations.js";
import english from "./views-en.js";

export type Words = typeof english;

export const loadWords = wordsLoader(english, {
  de: () => import("./views-de.js"),
  fr: () => import("./views-fr.js"),
  es: () => import("./views-es.js"),
  pt: () => import("./views-pt.js"),
  ja: () => import("./views-ja.js"),
  ko: () => import("./views-ko.js"),
  "zh-Hans": () => import("./views-zh-hans.js"),
  "zh-Hant": () => import("./views-zh-hant.js"),
  ar: () => import("./views-ar.js"),
});
