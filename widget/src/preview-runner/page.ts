/** Points a page's elements at the application's files. */
import type { Files } from "./files.js";
import { linkScript, linkStyles } from "./linking.js";

export const LOADING_ATTRIBUTES = ["src", "href", "poster"];

const SCRIPTS = "script:is(:not([type]), [type='module'], [type$='javascript'])";

export function renderPage(files: Files, path: string): string {
  const page = new DOMParser().parseFromString(files.text(path), "text/html");
  for (const element of page.querySelectorAll("*")) linkElement(element, files, path);
  for (const script of page.querySelectorAll(SCRIPTS))
    script.textContent = linkScript(script.textContent, path);
  const map = { type: "importmap", textContent: JSON.stringify(files.importMap()) };
  page.head.prepend(Object.assign(page.createElement("script"), map));
  // eslint-disable-next-line no-restricted-properties -- Running this markup is the page's job.
  return `<!doctype html>${page.documentElement.outerHTML}`;
}

export function linkElement(element: Element, files: Files, from: string): void {
  const locate = (address: string) => files.locate(address, from);
  const change = (name: string, link: (value: string) => string) => {
    const value = element.getAttribute(name);
    if (value && link(value) !== value) element.setAttribute(name, link(value));
  };
  if (!element.matches("a, area, base")) for (const name of LOADING_ATTRIBUTES) change(name, locate);
  change("style", (styles) => linkStyles(styles, locate));
  if (element.matches("style")) {
    const linked = linkStyles(element.textContent, locate);
    if (linked !== element.textContent) element.textContent = linked;
  }
}
