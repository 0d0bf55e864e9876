import type { Tag } from "../page/setup.js";

/**
 * Listens for the button and the shortcuts that the tag names. Events are taken at the window,
 * so a button that an app draws later works too.
 */
export function watchSearchTriggers(
  { searchButton, searchShortcut }: Tag,
  signal: AbortSignal,
  open: () => void,
  preload: () => void,
): void {
  const onEvent = (event: Event) => {
    const isKey = event.type === "keydown";
    const isMeant = isKey
      ? isShortcut(event as KeyboardEvent, searchShortcut)
      : searchButton && (event.target as Partial<Element>).closest?.(searchButton);
    if (!isMeant) return;
    if (!isKey && event.type !== "click") return preload();
    event.preventDefault();
    open();
  };
  if (searchButton || searchShortcut)
    for (const type of ["keydown", "click", "pointerover", "focusin"])
      addEventListener(type, onEvent, { signal, capture: true });
}

/** A key without Ctrl or ⌘ is no shortcut while the visitor is typing in a field. */
function isShortcut(event: KeyboardEvent, shortcuts: string): boolean {
  const hasModifier = event.ctrlKey || event.metaKey;
  const field = event.composedPath()[0] as HTMLElement;
  if (event.altKey || (hasModifier && event.shiftKey)) return false;
  if (!hasModifier && (field.isContentEditable || /INPUT|TEXTAREA|SELECT/.test(field.tagName))) return false;
  return shortcuts.split(" ").includes(`${hasModifier ? "mod+" : ""}${event.key}`.toLowerCase());
}
