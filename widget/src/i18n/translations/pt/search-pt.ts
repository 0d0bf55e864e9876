import type { SearchWords } from "../../search-words.js";

export default {
  search: "Pesquisar",
  placeholder: "Pesquisar neste site",
  close: "Fechar a pesquisa",
  results: "Resultados",
  count: (count) => `Resultados: ${count}`,
  hint: "Digite uma palavra ou uma pergunta.",
  nothing: (query) => `Nenhum resultado para “${query}”.`,
  ask: "Perguntar ao assistente",
  turnedOff: "A pesquisa não está disponível neste site.",
  tooMany: "Pesquisas demais. Aguarde um momento.",
  failed: "A pesquisa falhou. Verifique sua conexão.",
  retry: "Tentar novamente",
  toMove: "navegar",
  toOpen: "abrir",
  toClose: "fechar",
} satisfies SearchWords;
