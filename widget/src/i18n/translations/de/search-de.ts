import type { SearchWords } from "../../search-words.js";

export default {
  search: "Suche",
  placeholder: "Website durchsuchen",
  close: "Suche schließen",
  results: "Ergebnisse",
  count: (count) => `Ergebnisse: ${count}`,
  hint: "Geben Sie ein Wort oder eine Frage ein.",
  nothing: (query) => `Keine Ergebnisse für „${query}“.`,
  ask: "Den Assistenten fragen",
  turnedOff: "Die Suche ist auf dieser Website nicht verfügbar.",
  tooMany: "Zu viele Suchanfragen. Warten Sie einen Moment.",
  failed: "Die Suche ist fehlgeschlagen. Prüfen Sie Ihre Verbindung.",
  retry: "Erneut versuchen",
  toMove: "auswählen",
  toOpen: "öffnen",
  toClose: "schließen",
} satisfies SearchWords;
