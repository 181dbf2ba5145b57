// Each of the page's own texts, in English and in Chinese. {0} stands for a value, and {0:noun} for a count of them.
const WORDS = {
  title: ["hivemend report", "hivemend 报告"],
  headline: ["{0} of {1:table} return wrong data", "{1} 张表中，{0} 张返回错误数据"],
  headlineOfOne: ["{0} of {1:table} returns wrong data", "{1} 张表中，{0} 张返回错误数据"],
  noneJudged: ["None of {0:table} was judged in full", "{0} 张表均未完整判定"],
  counts: ["{0:error}, {1:warning} and {2:note}", "{0} 个错误，{1} 个警告，{2} 条提示"],
  scope: ["hivemend looked at {0:table}, {1:partition} and {2:file} as {3} read them, at {4} UTC. It lists {5}.", "hivemend 于 {4} UTC 按 {3} 的读法检查了 {0} 张表、{1} 个分区、{2} 个文件，列出 {5}。"],
  hiddenByBaseline: ["Hidden, since the baseline has them: {0}.", "基线中已有而未列出：{0}。"],
  onlyRules: ["Only these rules are reported: {0}.", "仅报告以下规则：{0}。"],
  skippedRules: ["Rules skipped: {0}.", "已跳过的规则：{0}。"],
  onlyTeams: ["Only the tables of {0}.", "仅含 {0} 的表。"],
  ignoredCount: ["Ignored by the configuration: {0}.", "按配置忽略：{0} 项。"],
  notCheckedCount: ["{0:thing} could not be checked", "{0} 项未能检查"],
  notLookedAt: ["Not looked at: {0}.", "未检查：{0}。"],
  untested: ["Modelled from source code and untested: {0}.", "依据源码建模，未经实测：{0}。"],
  assumed: ["The engines are assumed; name yours with --engine.", "引擎为默认假定，请用 --engine 指定。"],
  skip: ["Go to the findings", "跳到问题列表"],

  wrong: ["wrong", "数据错误"], failing: ["failing", "查询失败"], at_risk: ["at risk", "有风险"], healthy: ["healthy", "健康"], not_judged: ["not judged", "未判定"],
  error: ["error", "错误"], warning: ["warning", "警告"], note: ["note", "提示"],
  errors: ["errors", "错误"], warnings: ["warnings", "警告"], notes: ["notes", "提示"],
  new: ["new", "新增"], still_there: ["still there", "仍存在"], fixed: ["fixed", "已修复"], not_rechecked: ["not rechecked", "未复查"],
  "wrong-values": ["returns wrong values", "返回错误的值"], nulls: ["returns NULLs", "返回 NULL"], "missing-rows": ["misses rows", "漏掉数据行"],
  "extra-rows": ["returns extra rows", "多出数据行"], fails: ["fails", "查询失败"],
  "not checked": ["not all of it could be checked", "未能完整检查"], depth: ["its files were not read at this --depth", "当前 --depth 未读取文件"],
  hidden: ["it has a finding that is ignored, or whose rule is left out", "有问题被忽略，或其规则未报告"], ofKind: ["{0}: its files are not judged", "{0}：不判定其文件"],

  doFirst: ["Do first", "优先处理"], manyTables: ["{0:table}", "{0} 张表"], consumers: ["{0:consumer}", "{0} 个下游"], written: ["last written {0}", "最近写入 {0}"],
  andOthers: ["{0} and {1} more", "{0} 及另外 {1} 项"], forTable: ["For {0}: ", "以 {0} 为例："],
  ready: ["A repair is ready", "可直接修复"], decision: ["The repair needs your decision ({0})", "修复需要你来决定（{0}）"],
  none: ["There is no safe repair", "没有安全的自动修复"], unplanned: ["A repair was not tried for this report; the plan tells", "本报告未试算修复，请运行 plan 查看"],
  fromSample: [", going by a sample", "（依据抽样）"], offline: ["; the table must be offline for it", "；期间该表须停止读写"],
  "--file-columns": ["", "请查看原始文件，确认其列顺序"], "--renamed": ["", "请确认该列是改名，还是删除后新增"], "--fill": ["", "请决定丢失的值填什么"],
  "--keep": ["", "请决定保留哪个目录的文件"], "--rule": ["", "请确认是否执行这项修复"], "--root": ["", "请确认该目录不属于其他元数据库"],
  changesNothing: ["To plan it, which changes nothing yet", "生成修复计划（不会改动任何内容）"], copy: ["Copy", "复制"], copied: ["Copied", "已复制"],

  by: ["By {0}", "按{0}"], database: ["database", "数据库"], team: ["team", "团队"], owner: ["owner", "属主"], rule: ["rule", "规则"], severity: ["severity", "级别"],
  state: ["state", "状态"], status: ["baseline", "对比基线"], table: ["table", "表"], why: ["why", "原因"], search: ["search", "搜索"],
  noDatabase: ["(no database)", "（无数据库）"], unknown: ["(unknown)", "（未知）"], "(no team)": ["(no team)", "（无团队）"], moreInFilter: ["and {0} more, in the filter below", "另有 {0} 项，见下方筛选"],
  waste: ["Space that no table uses: {0}", "没有任何表使用的空间：{0}"], below: ["below", "所在目录"], directories: ["directories", "目录数"], size: ["size", "大小"], bytes: ["{0:byte}", "{0} 字节"],

  findings: ["Findings", "问题"], tables: ["Tables", "表"], searchHint: ["table, engine or words", "表、引擎或关键词"], all: ["all", "全部"], clear: ["Clear", "清除"],
  filtered: ["Only {0}", "筛选条件：{0}"], findingCount: ["{0:finding}", "{0} 个问题"], part: ["{0} to {1} of {2}", "{2}，第 {0}–{1} 个"],
  previous: ["Previous", "上一页"], next: ["Next", "下一页"], firstOf: ["The first {0} of {1}. ", "共 {1} 项，显示前 {0} 项。"], showMore: ["Show more", "显示更多"],
  limits: ["Limits of this report", "本报告的局限"],

  what: ["what this is", "问题说明"], message: ["", "详情"], partitions: ["partitions", "分区"], path: ["path", "路径"], script: ["script", "脚本"], alsoHits: ["also hits", "受影响的下游"],
  backfill: ["to fill again", "需重新生成"], nextStep: ["next", "下一步"], alternative: ["write instead", "建议改写为"], range: ["{0} to {1} ({2})", "{0} 至 {1}（{2} 个）"],
  hit: ["{0} of {1:partition} hit", "{1} 个分区中 {0} 个受影响"], spared: ["not hit", "未受影响"], layout: ["Layout {0}: {1}", "文件布局 {0}：{1}"],
  file: ["file", "文件"], fileItself: ["The file itself", "文件本身"], moreColumns: ["and {0} more columns", "另有 {0} 列"], wire: ["{0} from {1}", "{0} 来自 {1}"], nothing: ["nothing", "无"],
  column: ["column", "列"], row: ["row {0}", "第 {0} 行"], extraRow: ["extra row", "多出的行"], extraRowFirst: ["The first row is the file's header.", "第一行是文件的表头。"],
  table_columns: ["table columns", "表的列"], file_columns: ["file columns", "文件的列"], partition_columns: ["partition columns", "分区的列"], table_order: ["table order", "表的列顺序"],
  file_order: ["file order", "文件的列顺序"], likely_order: ["likely order", "推测的列顺序"], column_changes: ["column changes", "列的变更"], reasons: ["reasons", "依据"],
  files: ["files", "文件数"], writer: ["writer", "写入程序"], statistics: ["statistics", "统计信息"], found: ["found", "实际情况"], sample: ["sample", "示例"],
  stale_partitions: ["stale partitions", "未更新的分区数"], rows_sampled: ["rows sampled", "抽样行数"], last_written: ["last written", "最近写入"], cure: ["cure", "修正属性"],
  colon: [": ", "："], stop: [". ", "。"], comma: [", ", "、"],
};
const IS_CHINESE = data.language === "zh";
const grouping = number => number.toLocaleString("en");

function say(key, ...values) {
  const text = Object.hasOwn(WORDS, key) ? WORDS[key][+IS_CHINESE] : key.replaceAll("_", " ");
  return text.replace(/\{(\d)(?::(\w+))?\}/g, (_, index, noun) => {
    const value = values[index], spelt = typeof value === "number" ? grouping(value) : value;
    return noun ? `${spelt} ${noun}${value === 1 ? "" : "s"}` : spelt;
  });
}
