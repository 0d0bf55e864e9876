/**
 * Makes a double click count as one, everywhere. By its second half the screen has often changed,
 * so that would land on "Reopen" where "Close" was, or on whatever lay under a dialog.
 */

const CONTROLS = `a, button, label, summary, [role=option], [type=checkbox], [type=radio],
  .mantine-Overlay-root`;
const DOUBLE_TAP_MS = 400;
const DOUBLE_TAP_PIXELS = 24;

export function ignoreRepeatedClicks(): void {
  let previous: PointerEvent | undefined;
  let isDoubleTap = false;
  let firstControl: Element | null = null;

  // Safari counts a mouse's clicks, but not a finger's.
  const noteTap = (tap: PointerEvent) => {
    isDoubleTap = !!previous && tap.pointerType === "touch" && areClose(previous, tap);
    previous = tap;
  };
  const filter = (click: MouseEvent) => {
    const control = (click.target as Element).closest(CONTROLS);
    const isRepeat = click.detail > 1 || (click.detail === 1 && isDoubleTap);
    if (!isRepeat) firstControl = control;
    // A link such as "Next" changes nothing, and is meant to be pressed quickly.
    else if (control && !areSameLink(control, firstControl)) swallow(click);
  };
  const filterHeldKey = (key: KeyboardEvent) => {
    if (key.repeat && key.key === "Enter" && (key.target as Element).matches("button, input"))
      swallow(key);
  };
  addEventListener("pointerdown", noteTap, { capture: true });
  addEventListener("click", filter, { capture: true });
  addEventListener("keydown", filterHeldKey, { capture: true });
}

/** Compares their words, since the next screen draws its own "Next". */
function areSameLink(one: Element, other: Element | null): boolean {
  const words = (link: Element) => link.ariaLabel ?? link.textContent;
  return one.matches("a") && !!other?.matches("a") && words(one) === words(other);
}

function areClose(first: PointerEvent, second: PointerEvent): boolean {
  const distance = Math.hypot(second.x - first.x, second.y - first.y);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP_MS && distance < DOUBLE_TAP_PIXELS;
}

/** Keeps an event from the browser and from every other listener. */
export function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
