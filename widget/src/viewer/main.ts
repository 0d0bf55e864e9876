/** The page at a share's link. The secret after `#` is read here, and goes into no request. */
import { WidgetTheme, type WidgetConfig } from "@citewell/client/widget_pb";
import { fromHex, PLAIN_ACCENT, textOn, toCss } from "../colors.js";
import { connect } from "../core/transport.js";
import { addStyles, element } from "../dom.js";
import { connectRemote } from "../embeds/remote.js";
import { ShareReader } from "../embeds/shares/reader.js";
import type { Look } from "../embeds/shares/shown.js";
import { createViews } from "../embeds/views/index.js";
import { loadWords } from "../embeds/words/index.js";
import { loadText } from "../languages/index.js";
import { chooseLanguage } from "../loader/language.js";
import { icon } from "../view/icons.js";
import { applyTheme } from "../view/theme.js";

const host = document.body.appendChild(document.createElement("citewell-share"));
const shadow = host.attachShadow({ mode: "open" });
const root = shadow.appendChild(element("div", { class: "widget viewer" }));
const header = element("header", { class: "header" });
const forGood = new AbortController().signal;
let painted = new AbortController();

function paint(config?: WidgetConfig): void {
  const appearance = {
    accent_color: config?.accentColor || PLAIN_ACCENT,
    theme: WidgetTheme[config?.theme ?? WidgetTheme.AUTO],
  };
  const accent = fromHex(appearance.accent_color);
  root.style.setProperty("--accent", toCss(accent));
  root.style.setProperty("--on-accent", toCss(textOn(accent)));
  painted.abort();
  painted = new AbortController();
  applyTheme({ tag: { theme: "" }, appearance, root, signal: painted.signal });
}

/** Takes on the project's name, colours and language, or without them plain ones. */
async function dress(config?: WidgetConfig): Promise<Look> {
  const language = chooseLanguage([config?.language, ...navigator.languages]);
  const [words, text, views] = await Promise.all([
    loadWords(language),
    loadText(language),
    createViews(shadow, root, language),
  ]);
  paint(config);
  document.documentElement.lang = root.lang = language;
  document.documentElement.dir = root.dir = language === "ar" ? "rtl" : "ltr";
  const name = config?.name || text.name;
  document.title = `${words.shared} · ${name}`;
  const picture = config?.avatarUrl && element("img", { alt: "", src: config.avatarUrl });
  const names = [element("h1", {}, element("bdi", {}, name)), element("p", {}, words.shared)];
  header.replaceChildren(
    element("span", { class: "avatar" }, picture || icon("chat")),
    element("div", { class: "names" }, ...names),
  );
  return { words, text, views };
}

addStyles(shadow, VIEWER_STYLES);
paint();
const { transport } = connect(location.origin);
const remote = connectRemote(transport, () => Promise.resolve(new Headers()));
const reader = new ShareReader(remote, location.href, dress, "named", forGood);
root.append(header, element("main", {}, reader.element));
// Mending the secret in the address bar loads no page by itself.
addEventListener("hashchange", () => location.reload());
