/** `widget.js`: reads its tag, and gives the page `window.Citewell`. */
import type { Citewell } from "../page/api.js";
import type { Tag } from "../page/setup.js";
import { readTag } from "./tag.js";
import { Widget } from "./widget.js";

type Method = (...values: unknown[]) => void;

function start(tag: Tag): Citewell {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const widget = new Widget(tag, signal);
  const api: Citewell = {
    open: () => widget.use((assistant) => assistant.open()),
    close: () => widget.useIfLoaded((assistant) => assistant.close()),
    toggle: () => widget.use((assistant) => assistant.toggle()),
    ask: (question) => widget.use((assistant) => assistant.ask(question)),
    search: (query) => widget.search(query),
    handoff: () => widget.use((assistant) => assistant.handoff()),
    reset: () => widget.use((assistant) => assistant.reset()),
    identify: (token) => widget.identify(token),
    destroy() {
      lifetime.abort();
      if (window.Citewell === api) window.Citewell = undefined;
    },
    on(name, listener) {
      const relay = (event: Event) => listener((event as CustomEvent<never>).detail);
      addEventListener(`citewell:${name}`, relay, { signal });
      return () => removeEventListener(`citewell:${name}`, relay);
    },
    push(...calls) {
      for (const [method, ...values] of calls) (api[method] as Method)(...values);
    },
  };
  return api;
}

// `currentScript` is set only while the script first runs.
const script = document.currentScript as HTMLScriptElement;
const earlier = window.Citewell;
// Start unless a widget is running. `window.Citewell` can also be an element with that id.
if (!(earlier && "destroy" in earlier)) {
  window.Citewell = start(readTag(script));
  if (Array.isArray(earlier)) window.Citewell.push(...earlier);
}
