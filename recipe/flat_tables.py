"""Invented tables as text extractors leave them, in the markup of `recipe.invented`.

The public sets label at most five rows of a table and miss many, so a model learns from them to
skip rows. Here every row is labelled.
"""

import random
from dataclasses import dataclass
from datetime import date, timedelta

# The exchanges' column orders, and the role of each column. A column with ? may be left out.
_TRADES = (
    "holder post? way? period price count money? all? after?",
    "holder way period price count all",
    "holder period way? count price? all? money?",
    "holder count all period way prices money state after left",
    "serial? holder post? before? way? period count price money? after",
    "period way? count price? all",
)
_LAYOUTS = {
    "股东减持": _TRADES,
    "股东增持": _TRADES,
    "股权冻结": (
        "holder first? count start end? court own reason?",
        "holder first? count own all? court start end?",
        "holder? serial? court case? count months start own?",
        "holder? court count nature? start end",
    ),
    "股权质押": (
        "holder first count start end pledgee own purpose",
        "holder first? count own all nature? start end pledgee purpose",
        "holder pledgee count start end? own?",
    ),
}
_TRADE_ROLES = (
    "holder=#的股东 count=#金额 price=#均价 way=#方式 after=#后持股数 all=占公司总股本比例"
)
_HELD_ROLES = "count=#金额 start=#开始日期 end=#结束日期 own=占其所持股份比例 all=占公司总股本比例"
_ROLES = {
    "股东减持": _TRADE_ROLES,
    "股东增持": _TRADE_ROLES,
    "股权冻结": f"{_HELD_ROLES} holder=被冻结股东 court=执行法院",
    "股权质押": f"{_HELD_ROLES} holder=质押方 pledgee=接收方 purpose=用途",
}
_HEADERS = {
    "holder": "股东名称|股东名称|姓名|股东姓名",
    "post": "职务",
    "way": "#方式",
    "period": "#期间|#时间|#日期",
    "price": "#均价（元/股）|#均价（元）|成交均价",
    "prices": "#价格区间（元/股）",
    "count": "#股数（@）|#数量（@）|本次#股数（@）",
    "money": "#金额（元）|成交总金额（元）",
    "all": "占公司总股本比例|占总股本比例（%）",
    "own": "本次#占其所持股份比例|占其持股比例",
    "before": "#前持股数量（@）",
    "after": "#后持股数（@）|当前持股数量（@）",
    "left": "当前持股比例",
    "state": "#完成情况",
    "serial": "序号",
    "first": "是否为第一大股东及一致行动人",
    "start": "#开始日期|#起始日|#日期",
    "end": "#到期日|#期限届满日",
    "court": "司法冻结执行人|轮候机关|冻结机关",
    "case": "案号",
    "months": "轮候期限（月）",
    "nature": "股份性质",
    "reason": "原因",
    "pledgee": "质权人",
    "purpose": "用途",
}
_WORDS = {
    "way": "集中竞价|集中竞价交易|集中竞价交易|竞价交易|大宗交易|大宗交易|协议转让|二级市场买卖",
    "post": "董事长|董事|监事|副总经理|董事、财务总监",
    "state": "已完成|未完成",
    "first": "是|是|否",
    "months": "36|36|24",
    "nature": "无限售流通股|限售股|高管锁定股",
    "reason": "司法冻结|合同纠纷|诉前保全",
    "purpose": "融资|融资需要|个人资金需求|生产经营",
}
_DAYS = ["{0}年{1}月{2}日"] * 4 + ["{0}/{1}/{2}", "{0}-{1:02}-{2:02}", "{0}.{1}.{2}"]


@dataclass(frozen=True)
class FlatTable:
    """`total` is the sum of the rows' counts, as prose would give it."""

    markup: str
    events: dict[str, str]
    total: str


def flat_table(kind: str, rng: random.Random) -> FlatTable:
    layout = rng.choice(_LAYOUTS[kind]).split()
    columns = [c.rstrip("?") for c in layout if not c.endswith("?") or rng.random() < 0.6]
    cell, line = rng.choice([(" ", " "), (" ", "\n"), (" ", " "), ("", ""), ("\t", "\n")])
    writer = _Writer(kind, rng)
    rows: list[list[str]] = [[writer.header(column) for column in columns]]
    size = rng.choice([1, 1, 2, 2, 3, 3, 4, 5, 6, 8])
    events = [f"R{index}" for index in range(size)]
    several, merged = "holder" in columns and rng.random() < 0.45, rng.random() < 0.6
    firsts = [i for i in range(size) if not i or (several and rng.random() < 0.6)]
    for holder, (first, after) in enumerate(zip(firsts, [*firsts[1:], size], strict=True), 1):
        for index in range(first, after):
            cells = writer.cells(events[index], index)
            own = events[first:after] if merged else [events[index]]
            name = "holder1~" if holder == 1 else f"{rng.choice(['person', 'holder'])}{holder}"
            name = writer.names.setdefault(holder, name)
            shown = index == first or not merged
            cells["holder"] = f"{{{name}:{writer.marks(own, 'holder')}}}" * shown
            rows.append([cells[column] for column in columns])
    if size > 1 and rng.random() < 0.7:
        total = {columns[0]: "合计", "count": writer.count(writer.total)}
        rows.append([total.get(column, rng.choice(["", "-"])) for column in columns])
    markup = line.join(cell.join(row) for row in rows)
    if "holder" not in columns:
        markup = f"{{holder1~:{writer.marks(events, 'holder')}}}的具体情况如下：\n{markup}"
    return FlatTable(markup, dict.fromkeys(events, kind), writer.count(writer.total) + writer.unit)


class _Writer:
    """One table's cells, in one style of numbers and dates."""

    def __init__(self, kind: str, rng: random.Random) -> None:
        self._deed, self._rng = kind[2:], rng
        self._roles = dict(pair.split("=") for pair in _ROLES[kind].split())
        self.unit = rng.choice(["股", "股", "万股"])
        self._digits = rng.choice(["{:.0f}", "{:.0f}", "{:.0f}", "{:,.0f}", "{:,.0f}", "{:.2f}"])
        self._tens_of_thousands = rng.choice(["{:g}", "{:g}", "{:.2f}", "{:.4f}"])
        self._ratio = rng.choice(["{:.2f}%", "{:.4f}%", "{:.2f}", "{:.4f}"])
        self._form, self._price = rng.choice(_DAYS), rng.uniform(3, 40)
        self._day = date(2013, 1, 1) + timedelta(rng.randrange(5000))
        self._scale = rng.choice([1e4, 1e5, 1e6, 1e6] if "持" in kind else [1e6, 1e7, 1e8])
        self.names: dict[int, str] = {}
        self.total = 0

    def header(self, column: str) -> str:
        word = self._rng.choice(_HEADERS[column].split("|"))
        return word.replace("#", self._deed).replace("@", self.unit)

    def marks(self, events: list[str], column: str) -> str:
        role = self._roles.get(column, column).replace("#", self._deed)
        return "+".join(f"{event}.{role}" for event in events)

    def count(self, shares: int) -> str:
        if self.unit == "股":
            return self._digits.format(shares)
        return self._tens_of_thousands.format(shares / 10_000)

    def cells(self, event: str, index: int) -> dict[str, str]:
        rng, step = self._rng, self._rng.choice([1, 100, 100, 10_000])
        shares = max(1, int(rng.uniform(0.1, 4) * self._scale) // step) * step
        price = self._price * rng.uniform(0.9, 1.1)
        self.total += shares
        self._day += timedelta(rng.choice([0, 1, 1, 2, 5, 20]))
        words = {column: rng.choice(choices.split("|")) for column, choices in _WORDS.items()} | {
            "count": self.count(shares),
            "price": f"{price:.2f}",
            "prices": f"{price * 0.9:.2f}-{price * 1.1:.2f}",
            "money": self._digits.format(shares * price),
            "before": self.count(shares * 9),
            "after": self.count(shares * 8),
            "all": self._ratio.format(rng.uniform(0.01, 2)),
            "own": self._ratio.format(rng.uniform(1, 100)),
            "left": self._ratio.format(rng.uniform(1, 9)),
            "serial": str(index + 1),
            "case": f"（{self._day.year}）民初字第{rng.randrange(9, 9000)}号",
            "start": self._date(0),
            "end": self._date(rng.choice([364, 730, 1095])),
        }
        cells = {
            column: f"{{={word}:{self.marks([event], column)}}}" if column in self._roles else word
            for column, word in words.items()
        }
        if self._deed == "质押" and rng.random() < 0.3:
            cells["end"] = "办理解除质押登记手续之日"
        for column in {"court", "pledgee"} & set(self._roles):
            cells[column] = f"{{{column}{rng.randint(1, 3)}:{self.marks([event], column)}}}"
        first, last = (self.marks([event], role) for role in ("#开始日期", "#结束日期"))
        cells["period"] = f"{{={self._date(0)}:{first}+{last}}}"
        if rng.random() < 0.35:
            days, dash = rng.randrange(60), rng.choice(["至", "-", "~", "至"])
            cells["period"] = f"{{={self._date(0)}:{first}}}{dash}{{={self._date(days)}:{last}}}"
            self._day += timedelta(days)
        return cells

    def _date(self, days: int) -> str:
        return self._form.format(*(self._day + timedelta(days)).timetuple())
