import type { Mode, Tag } from "../page/setup.js";

const MODES: string[] = ["floating", "inline", "page", "search"] satisfies Mode[];
const THEMES = ["light", "dark", "auto"];

/** Reads the script tag's attributes. Throws an error that tells the owner what to change. */
export function readTag({ src, dataset }: HTMLScriptElement): Tag {
  const { key = "", project = "", target = "", language = "", theme = "" } = dataset;
  const { apiUrl = new URL(src).origin, mode = target ? "inline" : "floating" } = dataset;
  const { searchButton = "", searchShortcut = mode === "search" ? "mod+k" : "" } = dataset;
  if (key.startsWith("sk_"))
    fail("data-key is a secret key, which every visitor can read. Revoke it, and use a pub_ key.");
  if (!key) fail('The script tag needs data-key="pub_…".');
  if (!MODES.includes(mode)) fail(`data-mode must be one of: ${MODES.join(", ")}.`);
  if (theme && !THEMES.includes(theme)) fail(`data-theme must be one of: ${THEMES.join(", ")}.`);
  if (mode === "inline" && !target) fail('An inline widget needs data-target="#an-element".');
  if (mode === "search" && target) fail("The search mode takes no data-target.");
  const address = apiUrl.replace(/\/+$/, "");
  const given = { key, target, language, theme, searchButton, searchShortcut };
  return { ...given, scriptUrl: src, apiUrl: address, projectId: project, mode: mode as Mode };
}

function fail(message: string): never {
  throw new Error(`Citewell: ${message}`);
}
