import { describe, expect, it } from "vitest";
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
    const message = "crawl.max_pages needs a site_map, as at https://a.test/site_map.xml.";
    expect(inPlainWords(message, "maxPages", "Page limit")).toBe(
      "Page limit needs a site map, as at https://a.test/site_map.xml.",
    );
  });
});

it("masks only the fields that changed", () => {
  const before = { name: "Shop", tagIds: ["a"], trustScore: 1 };
  expect(changedFields(before, { name: "Shop", tagIds: ["a"], trustScore: 0 })).toEqual([
    "trust_score",
  ]);
});
