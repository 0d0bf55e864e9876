import type { SearchWords } from "../../search-words.js";

export default {
  search: "بحث",
  placeholder: "ابحث في هذا الموقع",
  close: "إغلاق البحث",
  results: "النتائج",
  count: (count) => `النتائج: ${count}`,
  hint: "اكتب كلمة أو سؤالًا.",
  nothing: (query) => `لا توجد نتائج عن «${query}».`,
  ask: "اسأل المساعد",
  turnedOff: "البحث غير متاح في هذا الموقع.",
  tooMany: "عمليات البحث كثيرة جدًا. انتظر قليلًا.",
  failed: "تعذّر البحث. تحقق من اتصالك.",
  retry: "إعادة المحاولة",
  toMove: "للتنقل",
  toOpen: "للفتح",
  toClose: "للإغلاق",
} satisfies SearchWords;
