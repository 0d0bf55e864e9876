import { expect, test } from "vitest";
import { readTag } from "../../src/loader/tag.js";

const read = (dataset: DOMStringMap) =>
  readTag({ src: "https://chat.example.com/widget.js", dataset } as HTMLScriptElement);

test("a key is all that a tag needs", () => {
  expect(read({ key: "pub_1" })).toMatchObject({
    apiUrl: "https://chat.example.com",
    mode: "floating",
    theme: "",
  });
});

test.each([
  [{ key: "" }, "data-key"],
  [{ mode: "sidebar" }, "data-mode"],
  [{ mode: "inline" }, "data-target"],
  [{ mode: "search", target: "#box" }, "data-target"],
  [{ theme: "system" }, "data-theme"],
])("%o is refused by name", (attributes, name) => {
  expect(() => read({ key: "pub_1", ...attributes })).toThrow(name);
});
