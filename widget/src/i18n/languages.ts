/**
 * The widget's languages, each with the launcher's label, its message for a panel that fails to
 * load, and its label in search mode. `widget.js` must have them before it can load anything else.
 *
 * All other words are in `en/` and `translations/<tag>/`. The translations are machine-made. To add
 * a language, translate a copy of a folder in `translations/` and list it here. A file's name ends
 * in its tag, because the server tells built files apart by name.
 */
export const LAUNCHER_TEXT = {
  en: ["Chat", "The chat didn’t load. Check your connection.", "Search"],
  de: ["Chat", "Der Chat wurde nicht geladen. Prüfen Sie Ihre Verbindung.", "Suche"],
  fr: ["Chat", "Le chat ne s’est pas chargé. Vérifiez votre connexion.", "Recherche"],
  es: ["Chat", "El chat no se ha cargado. Comprueba tu conexión.", "Buscar"],
  pt: ["Chat", "O chat não carregou. Verifique sua conexão.", "Pesquisar"],
  ja: ["チャット", "読み込めませんでした。接続を確認してください。", "検索"],
  ko: ["채팅", "불러오지 못했습니다. 연결을 확인하세요.", "검색"],
  "zh-Hans": ["聊天", "加载失败，请检查网络。", "搜索"],
  "zh-Hant": ["聊天", "載入失敗，請檢查網路。", "搜尋"],
  ar: ["الدردشة", "تعذّر التحميل. تحقق من اتصالك.", "بحث"],
} as const;

export type Language = keyof typeof LAUNCHER_TEXT;

/** Picks the first of these language tags that the widget supports, or else English. */
export function chooseLanguage(wanted: readonly (string | undefined)[]): Language {
  const names = wanted.map((tag = "") => {
    if (!/^zh/i.test(tag)) return tag.toLowerCase().split(/[-_]/)[0] ?? "";
    return /^zh[-_](hant|tw|hk|mo)/i.test(tag) ? "zh-Hant" : "zh-Hans";
  });
  return names.find((name): name is Language => Object.hasOwn(LAUNCHER_TEXT, name)) ?? "en";
}
