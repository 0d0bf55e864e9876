import type { SearchWords } from "../../search-words.js";

export default {
  search: "搜尋",
  placeholder: "搜尋本站",
  close: "關閉搜尋",
  results: "搜尋結果",
  count: (count) => `${count} 筆結果`,
  hint: "請輸入關鍵字或問題。",
  nothing: (query) => `找不到「${query}」的結果。`,
  ask: "詢問助理",
  turnedOff: "本站暫不提供搜尋。",
  tooMany: "搜尋過於頻繁，請稍候。",
  failed: "搜尋失敗，請檢查網路。",
  retry: "重試",
  toMove: "移動",
  toOpen: "開啟",
  toClose: "關閉",
} satisfies SearchWords;
