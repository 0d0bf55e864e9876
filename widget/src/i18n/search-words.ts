/** The words of the search dialog. */
import english from "./en/search-en.js";
import { wordsLoader } from "./load.js";

export type SearchWords = typeof english;

export const loadSearchWords = wordsLoader(
  english,
  (tag) => import(`./translations/${tag}/search-${tag}.ts`),
);
