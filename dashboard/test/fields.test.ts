import { describe, expect, it } from "vitest";
import { messageOf } from "../src/api/errors";
import { changedFields, fieldAtFault, inPlainWords } from "../src/forms/fields";

describe("a server's message", () => {
  const fields = ["name", "url", "maxPages", "chatProvider", "chatModel"];

  it.each([
    ["name is empty, and is required.", "name"],
    ["crawl.max_pages must be at most 50,000.", "maxPages"],
    ["chat_model needs a chat_provider other than none.", "chatModel"],
    ["Another project has that name.", undefined],
  ])("“%s” is about %s", (message, field) => {
    expect(fieldAtFault(message, fields)).toBe(field);
  });

  it("calls the field by its label, and leaves addresses as they are", () => {
    const message = "crawl.max_pages needs a chat_provider, as at https://a.test/site_map.xml.";
    expect(inPlainWords(message, "maxPages", "Page limit")).toBe(
      "Page limit needs a chat provider, as at https://a.test/site_map.xml.",
    );
  });
});

it.each([
  ["Set the project's chat_provider.", "Set the project's chat provider."],
  ["crawl.max_pages must be at most 5.", "The page limit must be at most 5."],
  ["url is a web page. Set base_url.", "The address is a web page. Set the base address."],
  ["It needs RATING_UP or RATING_DOWN.", "It needs up or down."],
  [
    "max_pages.md and “page_size” hold my_own_name.",
    "max_pages.md and “page_size” hold my_own_name.",
  ],
  [
    "serialize binary: cannot encode field citewell.v1.Crawl.max_pages to binary: invalid int32: 9",
    "The page limit is too large.",
  ],
  ["HTTP 502", "Something went wrong. Reload the page, and try again."],
])("shows “%s” in plain words", (message, shown) => {
  expect(messageOf(new Error(message))).toBe(shown);
});

it("masks only the fields that changed", () => {
  const before = { name: "Shop", tagIds: ["a"], trustScore: 1 };
  expect(changedFields(before, { name: "Shop", tagIds: ["a"], trustScore: 0 })).toEqual([
    "trust_score",
  ]);
});
