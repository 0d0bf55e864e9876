import { element } from "../../../dom.js";
import type { Context } from "../context.js";
import type { Opened } from "../contract.js";
import { button, whileBusy } from "../controls.js";
import type { Screen } from "../full/screen.js";
import { titleOf } from "../naming.js";
import { createComparison } from "./comparison.js";
import { Grid } from "./grid.js";
import { previewOf } from "./previews.js";
import { listAndAnnounce, saveAndAnnounce, whyNotSaved } from "./saving.js";

interface Input {
  element: HTMLElement;
  readonly value: string;
  actions?: HTMLElement[];
}

/** The draft is kept until it is saved or cancelled. `onDone` gets the newest version known. */
export function editorScreen(
  embed: Opened,
  context: Context,
  onDone: (latest: Opened) => void,
): Screen {
  const { words, drafts, signal } = context;
  const draft = drafts.get(embed.id) ?? { base: embed, content: embed.content };
  const input = createInput(embed, draft.content, context, () => {
    draft.content = input.value;
    drafts.set(embed.id, draft);
  });
  const failure = element("p", { class: "form-error", role: "alert" });
  const theirs = element("div", { class: "embed-theirs", tabindex: "0", hidden: "" });

  const finish = (latest: Opened) => {
    drafts.delete(embed.id);
    if (!signal.aborted) onDone(latest.version > embed.version ? latest : embed);
  };
  /** Shows what the other version changed. Saving again then replaces it knowingly. */
  const catchUp = async () => {
    const [latest] = await listAndAnnounce(embed, context);
    if (signal.aborted) return;
    theirs.replaceChildren(createComparison(draft.base, latest, words));
    theirs.hidden = false;
    failure.textContent = words.staleEdit;
    draft.base = latest;
  };
  const save = async () => {
    const { base, content } = draft;
    if (content === base.content) return finish(base);
    failure.textContent = "";
    // What is typed while it is on its way would be lost.
    input.element.inert = true;
    try {
      const saved = await saveAndAnnounce(
        base,
        { content, preview: previewOf(base, content) },
        context,
      );
      if (saved === "stale") await catchUp();
      else finish(saved);
    } catch (error) {
      failure.textContent = whyNotSaved(error, words);
    }
    input.element.inert = false;
  };

  const submit = button("action primary", () => void whileBusy(submit, save), words.save);
  const cancel = button("action quiet", () => finish(draft.base), words.cancel);
  const ending = element("div", { class: "form-buttons" }, cancel, submit);
  return {
    content: [input.element],
    actions: [failure, theirs, ...(input.actions ?? []), ending],
    isFlush: true,
  };
}

function createInput(
  embed: Opened,
  content: string,
  { words }: Context,
  onChange: () => void,
): Input {
  if (embed.type === "sheet") return new Grid(content, words, onChange);
  const area = element("textarea", {
    ...{ class: "embed-editor", "aria-label": titleOf(embed, words) },
    ...(embed.type === "code"
      ? { dir: "ltr", wrap: "off", spellcheck: "false", autocapitalize: "off" }
      : { dir: "auto" }),
  });
  area.value = content;
  area.setSelectionRange(0, 0);
  area.addEventListener("input", onChange);
  return {
    element: area,
    get value() {
      return area.value;
    },
  };
}
