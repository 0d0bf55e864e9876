import { addressOf, pathOf, withoutRoot } from "./addresses.js";
import { linkScript, linkStyles } from "./linking.js";
import type { Launch } from "./messages.js";

const MEDIA_TYPES: Record<string, string> = {
  css: "text/css",
  html: "text/html",
  js: "text/javascript",
  mjs: "text/javascript",
  json: "application/json",
  svg: "image/svg+xml",
  xml: "application/xml",
  png: "image/png",
  jpg: "image/jpeg",
  jpeg: "image/jpeg",
  gif: "image/gif",
  webp: "image/webp",
  avif: "image/avif",
};

function mediaTypeOf(path: string): string {
  return MEDIA_TYPES[path.slice(path.lastIndexOf(".") + 1).toLowerCase()] ?? "text/plain";
}

/** An application's files, each at a blob address, since no server has them. */
export class Files {
  private readonly blobs = new Map<string, string>();

  constructor(
    private readonly contents: Launch["files"],
    private readonly reportProblem: (text: string) => void,
  ) {}

  isPage(path: string): boolean {
    return this.contents.has(path) && mediaTypeOf(path) === "text/html";
  }

  text(path: string): string {
    const content = this.contents.get(path) ?? "";
    return typeof content === "string" ? content : new TextDecoder().decode(content);
  }

  /** Answers a `fetch` with the file's unchanged content. */
  response(path: string): Response {
    const content = this.contents.get(path);
    const headers = { "content-type": mediaTypeOf(path) };
    return new Response(content, { headers, status: content === undefined ? 404 : 200 });
  }

  /** Resolves an address in the file `from` to the blob URL of the file that it names. */
  locate(address: string, from: string): string {
    const path = /^\s*(#|$)/.test(address) ? undefined : pathOf(address, from);
    if (path === undefined) return address;
    if (this.contents.has(path)) return this.blobOf(path) + (/#.*/.exec(address)?.[0] ?? "");
    this.reportProblem(`${from}: there is no file ${path}`);
    return address;
  }

  /** Maps modules to their blob URLs. Circular imports rule out writing those into the sources. */
  importMap(): { imports: Record<string, string> } {
    const pairs = [...this.contents.keys()].map((path) => [addressOf(path), this.blobOf(path)]);
    return { imports: Object.fromEntries(pairs) as Record<string, string> };
  }

  /** Puts paths in place of the addresses in a browser's message. */
  naming(message: string): string {
    for (const [path, blob] of this.blobs) message = message.replaceAll(blob, path);
    return withoutRoot(message);
  }

  private blobOf(path: string): string {
    const known = this.blobs.get(path);
    if (known) return known;
    // A stylesheet that imports itself, directly or not, gets this empty one.
    this.blobs.set(path, URL.createObjectURL(new Blob([], { type: "text/css" })));
    const blob = URL.createObjectURL(new Blob([this.linked(path)], { type: mediaTypeOf(path) }));
    this.blobs.set(path, blob);
    return blob;
  }

  private linked(path: string): BlobPart {
    const type = mediaTypeOf(path);
    if (type === "text/javascript") return linkScript(this.text(path), path);
    if (type === "text/css") return linkStyles(this.text(path), (to) => this.locate(to, path));
    return this.contents.get(path) ?? "";
  }
}
