/**
 * The page on the preview origin. It is given an application's files, and becomes that application.
 * Its sandbox and its CSP confine the application. All that is here only makes it work.
 */
import { reportErrors } from "./errors.js";
import { Files } from "./files.js";
import { followLinks, submitForms } from "./gestures.js";
import { serveLaterLoads } from "./loads.js";
import { GREETING, type Launch, type Report } from "./messages.js";
import { renderPage } from "./page.js";

const { port1: port, port2 } = new MessageChannel();
const told = new Set<string>();

function report(message: Report): void {
  port.postMessage(message);
}

/** Once each, since an animation may fail in every frame. */
function complain(text: string): void {
  if (!told.has(text)) report({ type: "error", text });
  told.add(text);
}

function launch({ files: contents, page }: Launch): void {
  const files = new Files(contents, complain);
  const html = renderPage(files, page);
  // Only the parser gives scripts their order and their load events. This drops all listeners.
  document.open();
  reportErrors(files, page, complain);
  serveLaterLoads(files, page);
  followLinks(files, page, (path) => report({ type: "open", text: path }), complain);
  submitForms();
  addEventListener("pagehide", () => report({ type: "left" }));
  document.write(html);
  document.close();
}

port.onmessage = ({ data }: MessageEvent<Launch>) => launch(data);
// Once loaded, or the page's own parser would still be open. The widget may be on any site.
addEventListener("load", () => parent.postMessage(GREETING, "*", [port2]));
