/** An event's times. Only one that names its zone is moved into the reader's. */

export interface Moment {
  kind: "date" | "zoneless" | "zoned";
  /** Without a zone, its UTC fields hold the day and time as they were written. */
  date: Date;
}

const ISO_8601 =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:\.\d+)?(?:(Z)|([+-]\d\d):?(\d\d)?)?)?$/;

const DAY = { weekday: "short", year: "numeric", month: "short", day: "numeric" } as const;
const TIME = { hour: "numeric", minute: "2-digit" } as const;
const FORMATS: Record<Moment["kind"], Intl.DateTimeFormatOptions> = {
  date: { ...DAY, timeZone: "UTC" },
  zoneless: { ...DAY, ...TIME, timeZone: "UTC" },
  zoned: { ...DAY, ...TIME, timeZoneName: "short" },
};

export function parseMoment(text: string): Moment | undefined {
  const [, day, time, utc, hours, minutes = "00"] = ISO_8601.exec(text) ?? [];
  const date = new Date(`${day}T${time ?? "00:00"}${hours ? `${hours}:${minutes}` : "Z"}`);
  if (!day || Number.isNaN(date.getTime())) return undefined;
  // Some browsers take 30 February for a day in March.
  if (!new Date(day).toISOString().startsWith(day)) return undefined;
  return { kind: !time ? "date" : utc || hours ? "zoned" : "zoneless", date };
}

/** What cannot be read as a time is shown as it was written. */
export function formatPeriod(start: string, end: string, locale: string): string {
  const [from, to] = [parseMoment(start), parseMoment(end)];
  const formatter = ({ kind }: Moment) => new Intl.DateTimeFormat(locale, FORMATS[kind]);
  if (from && to?.kind === from.kind && from.date <= to.date)
    return formatter(from).formatRange(from.date, to.date);
  const format = (moment?: Moment) => moment && formatter(moment).format(moment.date);
  return [format(from) ?? start, format(to) ?? end].filter(Boolean).join(" – ");
}

export function formatDay({ kind, date }: Moment, locale: string, part: "month" | "day"): string {
  const field = part === "month" ? ({ month: "short" } as const) : ({ day: "numeric" } as const);
  return date.toLocaleDateString(locale, { ...field, timeZone: FORMATS[kind].timeZone });
}
