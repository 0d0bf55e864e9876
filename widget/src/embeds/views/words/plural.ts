/** For languages whose nouns have one form for one and another for many. */
export function counter(locale: string) {
  const rules = new Intl.PluralRules(locale);
  return (one: string, many: string) => (count: number) =>
    `${count.toLocaleString(locale)} ${rules.select(count) === "one" ? one : many}`;
}
