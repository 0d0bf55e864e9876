/** Serves the files that an application asks for while it runs. */
import { pathOf } from "./addresses.js";
import type { Files } from "./files.js";
import { linkElement, LOADING_ATTRIBUTES } from "./page.js";

export function serveLaterLoads(files: Files, page: string): void {
  serveFetch(files, page);
  // These load before an observer hears of them, or without ever being in the document.
  for (const { prototype } of [HTMLImageElement, HTMLScriptElement])
    Object.defineProperty(prototype, "src", {
      set(this: Element, address: unknown) {
        this.setAttribute("src", files.locate(String(address), page));
      },
    });
  const observer = new MutationObserver((changes) => {
    for (const element of changes.flatMap(elementsOf)) linkElement(element, files, page);
  });
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributeFilter: [...LOADING_ATTRIBUTES, "style"],
  });
}

function serveFetch(files: Files, page: string): void {
  const browsers = fetch;
  window.fetch = (wanted, options) => {
    const path = pathOf(wanted instanceof Request ? wanted.url : String(wanted), page);
    return path === undefined ? browsers(wanted, options) : Promise.resolve(files.response(path));
  };
}

function elementsOf({ type, target, addedNodes }: MutationRecord): Element[] {
  if (type === "attributes") return [target as Element];
  const added = [...addedNodes].filter((node) => node instanceof Element);
  return added.flatMap((element) => [element, ...element.querySelectorAll("*")]);
}
