import type { SearchWords } from "../../search-words.js";

export default {
  search: "Buscar",
  placeholder: "Buscar en este sitio",
  close: "Cerrar la búsqueda",
  results: "Resultados",
  count: (count) => `Resultados: ${count}`,
  hint: "Escribe una palabra o una pregunta.",
  nothing: (query) => `No hay resultados para «${query}».`,
  ask: "Preguntar al asistente",
  turnedOff: "La búsqueda no está disponible en este sitio.",
  tooMany: "Demasiadas búsquedas. Espera un momento.",
  failed: "La búsqueda ha fallado. Comprueba tu conexión.",
  retry: "Reintentar",
  toMove: "moverse",
  toOpen: "abrir",
  toClose: "cerrar",
} satisfies SearchWords;
