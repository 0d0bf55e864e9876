/** The views' words. Every language but English is machine-made, and loads when it is used. */
import type { Language } from "../../../loader/language.js";
import english from "./views-en.js";

export type Words = typeof english;

const TRANSLATIONS: Record<Exclude<Language, "en">, () => Promise<{ default: Words }>> = {
  de: () => import("./views-de.js"),
  fr: () => import("./views-fr.js"),
  es: () => import("./views-es.js"),
  pt: () => import("./views-pt.js"),
  ja: () => import("./views-ja.js"),
  ko: () => import("./views-ko.js"),
  "zh-Hans": () => import("./views-zh-hans.js"),
  "zh-Hant": () => import("./views-zh-hant.js"),
  ar: () => import("./views-ar.js"),
};

export async function loadWords(language: Language): Promise<Words> {
  if (language === "en") return english;
  return (await TRANSLATIONS[language]().catch(() => ({ default: english }))).default;
}
