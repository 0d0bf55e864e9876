/** An address may hold `?`, `&` and `%`, which unescaped would add recipients or a text. */
export function replyLink(email: string, subject: string): string {
  const address = email.split("@").map(encodeURIComponent).join("@");
  return `mailto:${address}?subject=${encodeURIComponent(subject)}`;
}
