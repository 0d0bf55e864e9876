/**
 * A share's link holds its key after the `#`, and that must never reach a server. On its way it may
 * have gained a slash or a query, and mail scanners percent-encode it, each one anew.
 */
const SHARE =
  /((?:\/|%(?:25)*2F)s(?:\/|%(?:25)*2F)([\w-]+))(?:\/|%(?:25)*2F)?(?:(?:\?|%(?:25)*3F)[^#\s]*)?(?:#|%(?:25)*23)([\w-]{16,})/gi;

export function withoutSecrets(text: string): string {
  return text.replace(SHARE, "$1");
}

/** The parts of the first share's link in the text, which are empty if it has none. */
export function findShare(text: string): { before: string; shareId: string; secret: string } {
  const [found] = text.matchAll(SHARE);
  const [, , shareId = "", secret = ""] = found ?? [];
  return { before: text.slice(0, found?.index ?? 0), shareId, secret };
}

/** Whether the text is a link to a share on this server, wrapped or not, and nothing else. */
export function isShareLink(text: string, apiUrl: string): boolean {
  const { before, shareId } = findShare(text);
  const server = before.replace(/%(25)*3A/gi, ":").replace(/%(25)*2F/gi, "/");
  return shareId !== "" && /^https?:[!-~]+$/.test(text) && server.endsWith(apiUrl);
}
