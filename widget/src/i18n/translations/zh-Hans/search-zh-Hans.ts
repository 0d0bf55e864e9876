import type { SearchWords } from "../../search-words.js";

export default {
  search: "搜索",
  placeholder: "搜索本站",
  close: "关闭搜索",
  results: "搜索结果",
  count: (count) => `${count} 条结果`,
  hint: "请输入关键词或问题。",
  nothing: (query) => `没有找到“${query}”的结果。`,
  ask: "询问助手",
  turnedOff: "本站暂不提供搜索。",
  tooMany: "搜索过于频繁，请稍候。",
  failed: "搜索失败，请检查网络。",
  retry: "重试",
  toMove: "移动",
  toOpen: "打开",
  toClose: "关闭",
} satisfies SearchWords;
