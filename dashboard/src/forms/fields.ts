/** Converts between a form's camelCase values and the API's snake_case fields. */
import { withoutApiNames } from "../api/api-names";

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}

export function changedFields<Values extends object>(before: Values, after: Values): string[] {
  const differs = (key: keyof Values) => JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  return Object.keys(after)
    .filter((key) => differs(key as keyof Values))
    .map(snakeCase);
}

/** Matches a field's name in an error. A plain word such as `url` counts only at the start. */
function mention(field: string): RegExp {
  const name = snakeCase(field);
  return new RegExp(`${name.includes("_") ? "\\b" : "^"}(\\w+\\.)*${name}\\b(\\.[\\w*-]+)*`);
}

/** The field that a server's message names first. */
export function fieldAtFault(message: string, fields: string[]): string | undefined {
  const place = (field: string) => message.search(mention(field));
  return fields.filter((field) => place(field) >= 0).sort((a, b) => place(a) - place(b))[0];
}

/** Rewrites a server's error to use the form's label for the field. */
export function inPlainWords(message: string, field: string, label: string): string {
  return withoutApiNames(message.replace(mention(field), label));
}

/** What Mantine's number input holds: text while it is empty or half typed. */
export type Numeric = number | string;

export function toNumeric(value: number | undefined): Numeric {
  return value ?? "";
}

export function toNumber(value: Numeric): number | undefined {
  return value === "" ? undefined : Number(value);
}

export function toLines(text: string): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Adds the scheme to an address that was typed without one. */
export function withScheme(address: string): string {
  const trimmed = address.trim();
  return !trimmed || trimmed.includes("://") ? trimmed : `https://${trimmed}`;
}

/** The placeholder of a secret that the server holds and never shows. */
export const SECRET_KEPT = "Stored. Leave empty to keep it.";
