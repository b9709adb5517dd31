// Every word of the page: English, then Chinese. {0} and {1} are filled in.

const WORDS = {
  addFiles: ["Add files", "添加文件"],
  pasteText: ["Paste text", "粘贴文本"],
  pasteHint: ["A news item or an announcement, in Chinese", "一段新闻或一份公告"],
  extract: ["Find events", "抽取事件"],
  drop: ["Drop to add", "松开即可添加"],
  reading: ["Reading {0} ({1} to go)", "正在读取 {0}（还剩 {1} 个）"],
  known: ["{0} is already here; its corrections are kept.", "{0} 已在列表中，原有修改已保留。"],
  welcome: ["Drop files here, or paste text", "把文件拖到这里，或粘贴文本"],
  allDone: ["Nothing is left under these filters", "当前筛选条件下已没有文档"],
  welcomeHint: [
    "PDF, Word, HTML, text, Excel, CSV, JSON Lines or zip",
    "支持 PDF、Word、HTML、文本、Excel、CSV、JSON Lines 和 zip",
  ],
  tally: ["{0} of {1} reviewed", "已复核 {0} / {1}"],
  exportTable: ["Export xlsx", "导出表格"],
  exportTableHint: [
    "The events that pass the type, company and confidence filters, reviewed or not",
    "符合类型、公司和置信度筛选的事件，不论是否已复核",
  ],
  exportLabels: ["Export training data", "导出训练数据"],
  exportLabelsHint: ["Every reviewed document, for yaosu train", "全部已复核文档，供 yaosu train 使用"],
  noneReviewed: ["Mark a document as reviewed first.", "请先完成至少一份文档的复核。"],

  open: ["To review", "待复核"],
  reviewed: ["Reviewed", "已复核"],
  all: ["All", "全部"],
  company: ["Company, person or stock code", "公司、人名或证券代码"],
  anyType: ["Any type", "全部类型"],
  anyConfidence: ["Confidence", "全部置信度"],
  matching: ["Documents: {0}", "{0} 份文档"],
  leastFirst: ["Least certain first", "置信度低的在前"],
  more: ["Show more", "显示更多"],
  noEvents: ["No events", "没有事件"],

  find: ["Find text (F)", "查找并选中 (F)"],
  remove: ["Remove", "移除"],
  removeSure: ["Remove {0} and its corrections for good?", "永久移除 {0} 及其全部修改？"],
  unread: ["Pages {0} are scans and were not read.", "第 {0} 页是扫描件，未能读取。"],
  page: ["p. {0}", "第 {0} 页"],

  eventCount: ["Events: {0}", "{0} 个事件"],
  addEvent: ["Add event", "添加事件"],
  accept: ["Accept", "确认"],
  accepted: ["Accepted", "已确认"],
  delete: ["Delete", "删除"],
  clear: ["Clear", "清除"],
  undo: ["Undo", "撤销"],
  finish: ["Accept all and go on", "全部确认，下一份"],
  reopen: ["Reviewed. Reopen", "已复核，重新打开"],
  reopened: [
    "This document is open again, and stays out of the training data until you finish it (D).",
    "该文档已回到待复核，再次全部确认 (D) 后才会进入训练数据。",
  ],
  confidence: ["Confidence", "置信度"],
  status: ["Status (S)", "状态 (S)"],
  done: ["done", "已发生"],
  planned: ["planned", "计划中"],
  cancelled: ["cancelled", "已取消"],
  trigger: ["trigger", "触发词"],
  unfilled: ["Select text to fill in: ", "选中原文即可填入："],
  lacks_trigger: ["Select the word that names this event as its trigger.", "请选中表示该事件的词，设为触发词。"],
  lacks_roles: ["Select text to give this event a role.", "请选中原文，为该事件填入至少一个要素。"],
  alsoHint: ["Shift adds a second filler", "按住 Shift 可追加而不替换"],
  newEvent: ["New event", "新建事件"],

  types: ["Types", "事件类型"],
  searchTypes: ["Search the types", "搜索类型"],
  newType: ["New type", "新建类型"],
  typeName: ["Name", "名称"],
  family: ["Events are counted", "记录方式"],
  sentence: ["once for each trigger word", "每个触发词一个事件"],
  one: ["once for each document", "每份文档一条记录"],
  roles: ["Roles", "要素"],
  roleName: ["Role name", "要素名称"],
  addRole: ["Add a role", "添加要素"],
  kind_name: ["company or person", "公司或人名"],
  kind_date: ["date", "日期"],
  kind_money: ["money", "金额"],
  kind_shares: ["shares", "股数"],
  kind_price: ["price", "价格"],
  kind_ratio: ["ratio", "比例"],
  kind_count: ["count", "数量"],
  kind_flag: ["yes or no", "是否"],
  kind_text: ["text", "文本"],

  save: ["Save", "保存"],
  close: ["Close", "关闭"],
  token: ["This service needs its token", "请输入访问令牌"],
  offline: ["The service cannot be reached. Nothing was changed.", "无法连接服务，本次操作未保存。"],
  conflict: [
    "This document was changed in another window. It is loaded again; please repeat your step.",
    "该文档已在其他窗口中修改，现已重新载入，请重做刚才的操作。",
  ],

  keys: ["Keys", "快捷键"],
  keyEvents: ["Next or previous event", "下一个、上一个事件"],
  keyDocuments: ["Next or previous document", "下一份、上一份文档"],
  keyFind: ["Find text: ↓ ↑ choose the place, Enter selects it", "查找原文：↓ ↑ 切换位置，Enter 选中"],
  keyRoles: ["Give the selection a role; 0 is the trigger", "把选中的文字设为要素，0 为触发词"],
};

export const chinese = navigator.language.toLowerCase().startsWith("zh");

export const say = (key, ...values) =>
  WORDS[key][Number(chinese)].replace(/\{(\d)\}/g, (_, at) => values[at]);

/** A type or a role as the reader's language calls it. */
export const called = (item) => (!chinese && item.label) || item.name;

export function translatePage() {
  document.documentElement.lang = chinese ? "zh" : "en";
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  for (const node of document.querySelectorAll("[data-hint]")) {
    node.title = node.placeholder = say(node.dataset.hint);
  }
}
