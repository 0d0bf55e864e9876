import { type Config, readConfig } from "./config.js";
import { createChat } from "./core/chat.js";
import { Conversation } from "./core/conversation.js";
import { createWidget } from "./view/widget.js";

/** `styles/widget.css`, which the build puts here. */
declare const WIDGET_STYLES: string;

const HOST_TAG = "citewell-widget";

function mount(config: Config): void {
  if (document.querySelector(HOST_TAG)) return;
  const styles = new CSSStyleSheet();
  styles.replaceSync(WIDGET_STYLES);
  const host = document.createElement(HOST_TAG);
  const shadow = host.attachShadow({ mode: "open" });
  shadow.adoptedStyleSheets = [styles];
  shadow.append(createWidget(new Conversation(createChat(config))));
  document.body.append(host);
}

// `currentScript` is set only while the script first runs.
const config = readConfig(document.currentScript as HTMLScriptElement);
if (document.readyState === "loading") {
  document.addEventListener("DOMContentLoaded", () => mount(config));
} else {
  mount(config);
}
