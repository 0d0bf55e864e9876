import type { SearchWords } from "../../search-words.js";

export default {
  search: "검색",
  placeholder: "사이트 검색",
  close: "검색 닫기",
  results: "검색 결과",
  count: (count) => `검색 결과 ${count}개`,
  hint: "단어나 질문을 입력하세요.",
  nothing: (query) => `‘${query}’에 대한 결과가 없습니다.`,
  ask: "어시스턴트에게 질문하기",
  turnedOff: "이 사이트에서는 검색을 사용할 수 없습니다.",
  tooMany: "검색 횟수가 너무 많습니다. 잠시 기다려 주세요.",
  failed: "검색하지 못했습니다. 연결을 확인하세요.",
  retry: "다시 시도",
  toMove: "이동",
  toOpen: "열기",
  toClose: "닫기",
} satisfies SearchWords;
