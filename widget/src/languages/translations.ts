import type { Language } from "../loader/language.js";

type Translations<Words> = Record<Exclude<Language, "en">, () => Promise<{ default: Words }>>;

/** A translation that fails to load leaves English. */
export function wordsLoader<Words>(english: Words, translations: Translations<NoInfer<Words>>) {
  return async (language: Language): Promise<Words> => {
    if (language === "en") return english;
    return (await translations[language]().catch(() => ({ default: english }))).default;
  };
}
