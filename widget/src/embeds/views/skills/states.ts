/** A call that the model chose, until it has cards: running, waiting, or ended without a result. */
import { type Child, element } from "../../../dom.js";
import { icon } from "../../../view/icons.js";
import { isWrite } from "../calls.js";
import type { CallViews, Ending, Library, Opened } from "../contract.js";
import { button } from "../controls.js";
import { Fields } from "../fields.js";
import { loadConfirmation } from "../full/loading.js";
import { titleOf } from "../naming.js";
import { createLoading, loadInto } from "../states.js";
import type { Words } from "../words/index.js";
import { createHostNote } from "./host-note.js";

export function createCallViews(words: Words): CallViews {
  return {
    running: (call, library, cancel) => createRunning(words, call, library, cancel),
    waiting(call, decision, signal) {
      const frame = createFrame(words, call, "waiting", createLoading(words));
      loadInto(frame, { words, signal }, loadConfirmation, ({ createConfirmation }) =>
        frame.replaceChildren(...createConfirmation(words, call, decision)),
      );
      return frame;
    },
    ended(call, library, ending) {
      const mayHaveSent = ending === "error" || ending === "cancelled";
      const note = mayHaveSent ? createHostNote(words, call, library) : "";
      const names = createNames(words, call, describeEnding(words, call, ending), note);
      return createFrame(words, call, ending, icon(ending === "error" ? "alert" : "close"), names);
    },
    spoken: (call, ending) =>
      `${titleOf(call, words)}: ${ending ? describeEnding(words, call, ending) : words.calls.done}`,
  };
}

function createRunning(words: Words, call: Opened, library: Library, cancel: () => void) {
  const { sending, running, cancelOne } = words.calls;
  const spinner = element("span", { class: "embed-spinner" });
  const doing = isWrite(call) ? sending : running;
  const names = createNames(words, call, doing, createHostNote(words, call, library));
  const stop = button("action quiet", cancel, words.cancel);
  stop.setAttribute("aria-label", cancelOne(titleOf(call, words)));
  // A write that is under way cannot be called back.
  return createFrame(words, call, "running", spinner, names, isWrite(call) ? "" : stop);
}

function describeEnding(words: Words, call: Opened, ending: Ending): string {
  if (ending !== "error") return words.calls.endings[ending];
  // A call whose server was lost has no message.
  const unexplained = isWrite(call) ? words.calls.maybeSent : words.troubles.error;
  return new Fields(call.preview).line("error") || unexplained;
}

function createFrame(words: Words, call: Opened, state: string, ...content: Child[]): HTMLElement {
  const group = { role: "group", "aria-label": titleOf(call, words) };
  return element("div", { class: "embed-call", "data-state": state, ...group }, ...content);
}

/** Its arguments tell one call of a skill from another. */
function createNames(words: Words, call: Opened, status: string, note: Child): HTMLElement {
  const gist = new Fields(call.preview).line("text");
  const title = element("b", {}, element("bdi", {}, titleOf(call, words)));
  return element(
    "div",
    { class: "embed-names" },
    element("p", { class: "embed-call-title" }, title, gist && " · ", element("bdi", {}, gist)),
    element("p", { class: "embed-call-status" }, element("bdi", {}, status)),
    note,
  );
}
