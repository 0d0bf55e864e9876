import { describe, expect, test } from "vitest";
import { loadActionWords } from "../../src/i18n/action-words.js";
import { loadChatWords } from "../../src/i18n/chat-words.js";
import { loadEmbedWords } from "../../src/i18n/embed-words.js";
import { loadHandoffWords } from "../../src/i18n/handoff-words.js";
import { loadHistoryWords } from "../../src/i18n/history-words.js";
import { type Language, LAUNCHER_TEXT } from "../../src/i18n/languages.js";
import { wordsLoader } from "../../src/i18n/load.js";
import { loadSearchWords } from "../../src/i18n/search-words.js";

const TRANSLATED = Object.keys(LAUNCHER_TEXT).filter((tag) => tag !== "en") as Language[];

describe.each<[string, (language: Language) => Promise<object>]>([
  ["chat", loadChatWords],
  ["history", loadHistoryWords],
  ["handoff", loadHandoffWords],
  ["search", loadSearchWords],
  ["embeds", loadEmbedWords],
  ["actions", loadActionWords],
])("the words of %s", (_, load) => {
  test.each(TRANSLATED)("have a translation into %s", async (language) => {
    const [english, translated] = [await load("en"), await load(language)];

    expect(translated).not.toBe(english);
    expect(Object.keys(translated).sort()).toEqual(Object.keys(english).sort());
  });
});

test("a translation that fails to load leaves English", async () => {
  const load = wordsLoader("Hello", () => Promise.reject(new Error("Offline.")));

  expect(await load("de")).toBe("Hello");
});
