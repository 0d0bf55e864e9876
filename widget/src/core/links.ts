/** A share's link holds its key after the `#`, and that must never reach a server. */
const SECRET = /(\/s\/[\w-]+\/?)(?:#|%23)[\w-]{16,}/g;

export function withoutSecrets(text: string): string {
  return text.replace(SECRET, "$1");
}

/** Whether the text is a link to a share on this server, and nothing else. */
export function isShareLink(text: string, apiUrl: string): boolean {
  return text.startsWith(apiUrl) && /^\/s\/[\w-]+#[\w-]+$/.test(text.slice(apiUrl.length));
}
