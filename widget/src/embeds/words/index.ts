/** The words of uploads, edits and shares. Every language but English is machine-made. */
import type { Language } from "../../loader/language.js";
import english from "./flow-en.js";

export type Words = typeof english;

const TRANSLATIONS: Record<Exclude<Language, "en">, () => Promise<{ default: Words }>> = {
  de: () => import("./flow-de.js"),
  fr: () => import("./flow-fr.js"),
  es: () => import("./flow-es.js"),
  pt: () => import("./flow-pt.js"),
  ja: () => import("./flow-ja.js"),
  ko: () => import("./flow-ko.js"),
  "zh-Hans": () => import("./flow-zh-hans.js"),
  "zh-Hant": () => import("./flow-zh-hant.js"),
  ar: () => import("./flow-ar.js"),
};

export async function loadWords(language: Language): Promise<Words> {
  if (language === "en") return english;
  return (await TRANSLATIONS[language]().catch(() => ({ default: english }))).default;
}

export function formatTime({ locale }: Words, time?: { seconds: bigint }): string {
  const date = new Date(Number(time?.seconds ?? 0) * 1000);
  return date.toLocaleString(locale, { dateStyle: "medium", timeStyle: "short" });
}
