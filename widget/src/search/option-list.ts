import { element } from "../browser/dom.js";

/** A combobox's list. The focus stays in the input, which names the selected option. */
export class OptionList {
  readonly element: HTMLElement;
  private options: HTMLElement[] = [];
  private selected?: HTMLElement;
  /** The option that the arrow keys reached since the last letter. A late reply keeps it. */
  private movedTo?: string;

  constructor(
    private readonly input: HTMLElement,
    label: string,
  ) {
    this.element = element("div", { id: "search-list", role: "listbox", "aria-label": label });
    input.setAttribute("aria-controls", this.element.id);
    input.addEventListener("input", () => (this.movedTo = undefined));
    this.element.onmousedown = (event) => event.preventDefault();
    this.element.onpointermove = ({ target, movementX, movementY }) => {
      // A list that scrolls under a resting pointer must not take the keyboard's selection.
      if (movementX || movementY)
        this.select(this.options.find((one) => one.contains(target as Node)) ?? this.selected);
    };
  }

  show(children: HTMLElement[], selectsFirst: boolean): void {
    this.element.replaceChildren(...children);
    this.options = [...this.element.querySelectorAll<HTMLElement>("[role=option]")];
    this.options.forEach((option, place) => (option.id = `search-option-${place}`));
    this.element.hidden = !this.options.length;
    this.element.scrollTop = 0;
    this.input.setAttribute("aria-expanded", String(!this.element.hidden));
    const kept = this.options.find((one) => this.movedTo && this.nameOf(one) === this.movedTo);
    this.select(kept ?? (selectsFirst ? this.options[0] : undefined));
    kept?.scrollIntoView({ block: "nearest" });
  }

  /** Selects the next or the previous option, and goes round at either end. */
  move(step: 1 | -1): void {
    const { options, selected } = this;
    const place = selected ? options.indexOf(selected) + step : Math.min(step, 0);
    this.select(options.at(place % options.length));
    this.movedTo = this.selected && this.nameOf(this.selected);
    this.selected?.scrollIntoView({ block: "nearest" });
  }

  choose(inNewTab: boolean): void {
    const { selected } = this;
    if (inNewTab && selected instanceof HTMLAnchorElement) open(selected.href, "", "noopener");
    else selected?.click();
  }

  /** An option's page and heading, which stay the same while its snippet changes. */
  private nameOf(option: HTMLElement): string {
    return `${option.parentElement?.getAttribute("aria-label")} ${option.querySelector("b")?.textContent}`;
  }

  private select(chosen?: HTMLElement): void {
    this.selected = chosen;
    for (const one of this.options) one.setAttribute("aria-selected", String(one === chosen));
    if (chosen) this.input.setAttribute("aria-activedescendant", chosen.id);
    else this.input.removeAttribute("aria-activedescendant");
  }
}
