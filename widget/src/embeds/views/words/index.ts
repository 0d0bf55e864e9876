/** The views' words. Every language but English is machine-made, and loads when it is used. */
import type { Language } from "../../../loader/language.js";
import english from "./views-en.js";

export type Words = typeof english;

const TRANSLATIONS: Partial<Record<Language, () => Promise<{ default: Words }>>> = {};

export async function loadWords(language: Language): Promise<Words> {
  return (await TRANSLATIONS[language]?.().catch(() => undefined))?.default ?? english;
}
