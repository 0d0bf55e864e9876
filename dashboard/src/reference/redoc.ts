import bundle from "redoc/bundles/redoc.standalone.js?url";
import { runScript } from "./script";

declare const Redoc: { init(url: string, options: object, element: Element | null): void };

const fontFamily = "system-ui, sans-serif";

document.body.style.margin = "0";
runScript(bundle, () =>
  Redoc.init(
    "/openapi.json",
    { theme: { typography: { fontFamily, headings: { fontFamily } } } },
    document.querySelector("#reference"),
  ),
);
