/**
 * Asks before Escape, a click outside or the close button loses what was typed into a dialog. It
 * listens on the window, so it holds for every dialog, however that was opened.
 */
import { useLayoutEffect, useState } from "react";
import { DiscardDialog } from "../forms/discard-dialog";
import { swallow } from "./repeated-clicks";

const DIALOG = ".mantine-Modal-content";
const CLOSE_BUTTON = ".mantine-Modal-close";
const TEXT_FIELDS = "textarea, input:not([type=search], [role=combobox], [aria-haspopup])";

/** What each field held when it first got the focus. */
const firstValues = new WeakMap<EventTarget, string>();

function noteFirstValue({ target }: FocusEvent): void {
  if (target && !firstValues.has(target))
    firstValues.set(target, (target as HTMLInputElement).value);
}

/** A `Form` says whether it has changes. Fields outside of one are compared here. */
function hasChanges(dialog: Element): boolean {
  const wasTypedInto = (field: HTMLInputElement) =>
    !field.closest("[data-unsaved]") && field.value !== (firstValues.get(field) ?? field.value);
  return (
    !!dialog.querySelector("[data-unsaved=true]") ||
    [...dialog.querySelectorAll<HTMLInputElement>(TEXT_FIELDS)].some(wasTypedInto)
  );
}

function close(dialog: Element): void {
  dialog.querySelector<HTMLElement>(CLOSE_BUTTON)?.click();
}

interface Question {
  dialog: Element;
  focused: HTMLElement | null;
}

function listen(ask: (dialog: Element) => void, signal: AbortSignal): void {
  const onKey = (event: KeyboardEvent) => {
    const target = event.target as HTMLElement;
    // There Escape closes only a list of options.
    const isInList = target.dataset.mantineStopPropagation === "true";
    if (event.key !== "Escape" || event.isComposing || isInList) return;
    const dialogs = [...document.querySelectorAll(DIALOG)];
    if (!dialogs.some(hasChanges)) return;
    // Mantine would close every open dialog at once.
    swallow(event);
    const top = target.closest(DIALOG) ?? dialogs.at(-1)!;
    (hasChanges(top) ? ask : close)(top);
  };
  const onClick = (event: MouseEvent) => {
    const closer = (event.target as Element).closest(`${CLOSE_BUTTON}, .mantine-Modal-overlay`);
    const dialog = closer?.closest(".mantine-Modal-root")?.querySelector(DIALOG);
    // The click that `close` makes is not trusted, and passes.
    if (!event.isTrusted || !dialog || !hasChanges(dialog)) return;
    swallow(event);
    ask(dialog);
  };
  addEventListener("focusin", noteFirstValue, { signal });
  addEventListener("keydown", onKey, { capture: true, signal });
  addEventListener("click", onClick, { capture: true, signal });
}

export function DialogGuard() {
  const [question, setQuestion] = useState<Question>();
  // A layout effect runs before the effects in which Mantine's dialogs begin to listen.
  useLayoutEffect(() => {
    const lifetime = new AbortController();
    const ask = (dialog: Element) =>
      setQuestion({ dialog, focused: document.activeElement as HTMLElement | null });
    listen(ask, lifetime.signal);
    return () => lifetime.abort();
  }, []);
  if (!question) return null;
  return (
    <DiscardDialog
      opened
      title="Discard what you typed?"
      body="It has not been saved."
      verb="Discard"
      onKeep={() => {
        setQuestion(undefined);
        question.focused?.focus();
      }}
      onDiscard={() => {
        setQuestion(undefined);
        close(question.dialog);
      }}
    />
  );
}
