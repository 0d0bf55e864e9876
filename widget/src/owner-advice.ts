/** What a site's owner must change, for the console, by the reason that the server gave. */
export function adviceFor(reason: string, message: string): string {
  const fix = reason.includes("ORIGIN")
    ? `Add this page's origin, ${location.origin}, to the key's allowed_origins.`
    : "Check data-key and data-project on the script tag.";
  return `${message} ${fix}`;
}

export function tellOwner(advice: string): void {
  console.error(`Citewell: ${advice}`);
}
