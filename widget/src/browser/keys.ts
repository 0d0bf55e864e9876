/** Safari ends a composition before the key that ended it arrives, marked only by this code. */
const IME_KEY_CODE = 229;

export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE;
}

/** The host sees no input field behind the shadow root, and would take typing for shortcuts. */
export function keepKeysInside(frame: HTMLElement): void {
  for (const type of ["keydown", "keypress", "keyup"])
    frame.addEventListener(type, (event) => event.stopPropagation());
}
