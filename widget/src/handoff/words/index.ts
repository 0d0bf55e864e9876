/** The words of the handoff form. Every language but English is machine-made. */
import type { Language } from "../../loader/language.js";
import english from "./handoff-en.js";

export type Words = typeof english;

const TRANSLATIONS: Record<Exclude<Language, "en">, () => Promise<{ default: Words }>> = {
  de: () => import("./handoff-de.js"),
  fr: () => import("./handoff-fr.js"),
  es: () => import("./handoff-es.js"),
  pt: () => import("./handoff-pt.js"),
  ja: () => import("./handoff-ja.js"),
  ko: () => import("./handoff-ko.js"),
  "zh-Hans": () => import("./handoff-zh-hans.js"),
  "zh-Hant": () => import("./handoff-zh-hant.js"),
  ar: () => import("./handoff-ar.js"),
};

export async function loadWords(language: Language): Promise<Words> {
  if (language === "en") return english;
  return (await TRANSLATIONS[language]().catch(() => ({ default: english }))).default;
}
