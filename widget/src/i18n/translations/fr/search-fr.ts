import type { SearchWords } from "../../search-words.js";

export default {
  search: "Recherche",
  placeholder: "Rechercher sur ce site",
  close: "Fermer la recherche",
  results: "Résultats",
  count: (count) => `Résultats : ${count}`,
  hint: "Saisissez un mot ou une question.",
  nothing: (query) => `Aucun résultat pour « ${query} ».`,
  ask: "Demander à l’assistant",
  turnedOff: "La recherche n’est pas disponible sur ce site.",
  tooMany: "Trop de recherches. Patientez un instant.",
  failed: "La recherche a échoué. Vérifiez votre connexion.",
  retry: "Réessayer",
  toMove: "naviguer",
  toOpen: "ouvrir",
  toClose: "fermer",
} satisfies SearchWords;
