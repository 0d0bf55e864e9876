/** The panel's own words. Every language but English is machine-made, and loads when it is used. */
import type { Language } from "../loader/language.js";
import english from "./en.js";

export type Words = typeof english;

const TRANSLATIONS: Record<Exclude<Language, "en">, () => Promise<{ default: Words }>> = {
  de: () => import("./de.js"),
  fr: () => import("./fr.js"),
  es: () => import("./es.js"),
  pt: () => import("./pt.js"),
  ja: () => import("./ja.js"),
  ko: () => import("./ko.js"),
  "zh-Hans": () => import("./zh-hans.js"),
  "zh-Hant": () => import("./zh-hant.js"),
  ar: () => import("./ar.js"),
};

export async function loadText(language: Language): Promise<Words> {
  if (language === "en") return english;
  return (await TRANSLATIONS[language]().catch(() => ({ default: english }))).default;
}
