import { timestampDate, type Timestamp } from "@bufbuild/protobuf/wkt";

export const NONE = "–";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

export function count(value: number | bigint): string {
  return value.toLocaleString();
}

export function plural(value: number, one: string): string {
  return `${count(value)} ${one}${value === 1 ? "" : "s"}`;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 999.5) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds > 0 && milliseconds < 10 ? 1 : 0)} ms`;
}

export function size(bytes: number): string {
  if (bytes < 1000) return plural(bytes, "byte");
  return bytes < 999_500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function dateTime(time: Timestamp): string {
  return timestampDate(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

/** "3 hours ago" or "in 2 days", and a date from a month on. */
export function relative(time: Timestamp): string {
  const date = timestampDate(time);
  const seconds = (date.getTime() - Date.now()) / 1000;
  if (Math.abs(seconds) > 30 * 86_400)
    return date.toLocaleDateString(undefined, { dateStyle: "medium" });
  const [unit, length] = UNITS.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  if (!unit || !length) return seconds > 5 ? "in a moment" : "just now";
  return new Intl.RelativeTimeFormat("en").format(Math.round(seconds / length), unit);
}

/** `api_key.revoked` as "API key revoked". */
export function sentenceCase(name: string): string {
  const words = name
    .replace(/[._]/g, " ")
    .replace(/\b(api|url)\b/g, (short) => short.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function languageName(tag: string): string {
  return new Intl.DisplayNames("en", { type: "language" }).of(tag) ?? tag;
}
