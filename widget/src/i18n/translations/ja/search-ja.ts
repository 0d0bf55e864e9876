import type { SearchWords } from "../../search-words.js";

export default {
  search: "検索",
  placeholder: "サイト内を検索",
  close: "検索を閉じる",
  results: "検索結果",
  count: (count) => `検索結果：${count}件`,
  hint: "キーワードや質問を入力してください。",
  nothing: (query) => `「${query}」に一致する結果はありません。`,
  ask: "アシスタントに質問する",
  turnedOff: "このサイトでは検索を利用できません。",
  tooMany: "検索の回数が多すぎます。少しお待ちください。",
  failed: "検索できませんでした。接続を確認してください。",
  retry: "再試行",
  toMove: "移動",
  toOpen: "開く",
  toClose: "閉じる",
} satisfies SearchWords;
