import { expect, it } from "vitest";
import { safePath } from "../src/sign-in/return-path";

it("returns to a screen with its filters", () => {
  expect(safePath("/projects/proj_1/gaps?status=open")).toBe("/projects/proj_1/gaps?status=open");
});

it.each([
  "//other.test",
  "/\\other.test",
  "https://other.test",
  "/a/../../chat",
  "javascript:0",
  "",
])("never returns to “%s”", (path) => {
  expect(safePath(path)).toBe("/");
});
