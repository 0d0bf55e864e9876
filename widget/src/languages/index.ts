/** The panel's own words. Every language but English is machine-made, and loads when it is used. */
import english from "./en.js";
import { wordsLoader } from "./translations.js";

export type Words = typeof english;

export const loadText = wordsLoader(english, {
  de: () => import("./de.js"),
  fr: () => import("./fr.js"),
  es: () => import("./es.js"),
  pt: () => import("./pt.js"),
  ja: () => import("./ja.js"),
  ko: () => import("./ko.js"),
  "zh-Hans": () => import("./zh-hans.js"),
  "zh-Hant": () => import("./zh-hant.js"),
  ar: () => import("./ar.js"),
});
