export type Child = Node | string;

/** Builds an element. Strings among the children become text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const SAFE_ADDRESS = /^(https?:\/\/|mailto:)/i;

/** A link that opens in a new tab, or nothing if the address is not http, https or mailto. */
export function externalLink(href: string, ...children: Child[]): HTMLAnchorElement | undefined {
  if (!SAFE_ADDRESS.test(href)) return undefined;
  // Browsers follow a text fragment into another site's page only with `noopener`.
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, ...children);
}
