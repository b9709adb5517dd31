"""Random names, numbers and dates for the templates."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from yaosu.labels.example import Example

_DIGITS = "〇一二三四五六七八九"
_SYLLABLES = (
    "al ber cor dan el fen gar hol in jas kel lum mar nor os pel quin ros sun tor ul ver west"
)
_TRADES = ["Capital", "Holdings", "Investment", "Energy", "Asia", "Global", "Technology", "& Sons"]
_FORMS = [
    "Limited",
    "Ltd.",
    "Inc.",
    "LLC",
    "Co., Ltd.",
    "Pte. Ltd.",
    "GmbH",
    "S.A.",
    "Corp.",
    "L.P.",
]
_PLACES = "滨江新区 东湖县 临溪市 南岭省 西城开发区 北港区 云台镇 长汀市 安平县"
_WORKS = (
    "污水处理厂二期 轨道交通3号线 智慧交通 环卫一体化 河道综合治理 光伏电站EPC 保障房 供水管网改造"
)
_PURPOSES = (
    "贷款 融资 个人融资 补充流动资金 公司银行贷款 为公司借款提供担保 股权类投资 偿还债务 提供反担保"
)
_POSTS = "董事长 董事 独立董事 监事 总经理 副总经理 财务总监 董事会秘书 创始人"
_ROLE_POOLS = {"质押方": "holder", "接收方": "lender", "受理法院": "court", "公司名称": "company"}


class Fillers:
    """Names are drawn from the training labels, so that their shapes are real."""

    def __init__(self, examples: Iterable[Example], rng: random.Random) -> None:
        self._rng = rng
        pools: dict[str, set[str]] = defaultdict(set)
        for label in (x for e in examples for record in e.records for x in record.labels):
            pool, text = _ROLE_POOLS.get(label.role), label.text
            if not text.replace("（", "").replace("）", "").isalpha():
                continue
            if pool == "holder" and len(text) not in range(4, 8):
                pools["person" if len(text) < 4 else "org"].add(text)
            elif pool and pool != "holder" and len(text) > 7:
                pools[pool].add(text)
            elif label.role in ("标的公司", "中标方", "被减持方") and len(text) == 4:
                pools["brand"].add(text)
        pools["company"] = {name for name in pools["company"] if name.endswith("股份有限公司")}
        self._pools = {name: sorted(pool) for name, pool in pools.items()}

    def make(self, kind: str) -> str:
        pick, number = self._rng.choice, self._rng.randint
        either = {
            "holder": ["person"] * 5 + ["org"] * 4 + ["english"],
            "pledgee": ["lender"] * 6 + ["person", "org"],
            "firm": ["brand"] * 5 + ["org"] * 2 + ["company"] * 2 + ["english"],
        }
        if kind in either:
            return self.make(pick(either[kind]))
        if kind in self._pools:
            return pick(self._pools[kind])
        makers: dict[str, Callable[[], str]] = {
            "english": self._english,
            "name": lambda: "".join(pick(self.make("brand")) for _ in range(number(2, 4))),
            "day": lambda: f"{number(1, 12)}月{number(1, 28)}日",
            "n": self._count,
            "pct": lambda: pick(
                [f"{self._rng.uniform(0.1, 70):.2f}%"] * 4 + [f"{number(1, 100)}%"]
            ),
            "money": lambda: pick(
                [
                    f"{self._rng.uniform(1, 40):.2f}亿元",
                    f"{number(2, 900) * 50:,}万元",
                    f"{number(100, 9999)}万元",
                    f"{self._rng.uniform(1e5, 3e8):,.2f}元",
                ]
            ),
            "price": lambda: f"{self._rng.uniform(2, 60):.2f}元",
            "code": lambda: f"{pick(['600', '002', '300', '000', '83', '43'])}{number(1000, 9999)}"[
                :6
            ],
            "serial": lambda: f"{number(2012, 2025)}-{number(1, 150):03}",
            "bare": lambda: str(number(10, 90_000) * pick([100, 100, 10, 1]) + pick([0, 0, 37])),
            "figure": lambda: f"{self._rng.uniform(2, 60):.2f}",
            "k": lambda: str(number(2, 9)),
            "age": lambda: f"{number(45, 88)}岁",
            "post": lambda: pick(_POSTS.split()),
            "purpose": lambda: pick(_PURPOSES.split()),
            "project": lambda: (
                pick(_PLACES.split())
                + pick(_WORKS.split())
                + pick(["项目", "工程", "PPP项目", "采购项目"])
            ),
        }
        return makers[kind]()

    def _english(self) -> str:
        pick = self._rng.choice
        words = [
            "".join(self._rng.sample(_SYLLABLES.split(), 2)).title() for _ in range(pick([1, 2]))
        ]
        name = " ".join([*words, pick(_TRADES), pick(_FORMS)])
        return pick([name, name, name.upper()])

    def _count(self) -> str:
        pick, number = self._rng.choice, self._rng.randint
        whole = pick([number(10, 6000) * 10_000, number(100_000, 90_000_000)])
        return pick(
            [
                f"{whole:,}",
                f"{whole:,}",
                f"{whole:,}",
                str(whole),
                f"{number(20, 9000):,}万",
                f"{whole / 10_000:.2f}万",
            ]
        )

    def today(self) -> date:
        return date(2012, 1, 1) + timedelta(self._rng.randrange(5400))

    def day(self, name: str, today: date) -> str:
        """date3 and date6 lie in the past, date2 and date0 in the future, the rest about today."""
        far = self._rng.randrange(100, 700)
        shift = {"3": -far, "6": -far, "2": far, "0": 300 + far}.get(name[-1], -(far % 4))
        day = today + timedelta(shift)
        plain = f"{day.year}年{day.month}月{day.day}日"
        written = (
            "".join(_DIGITS[int(d)] for d in str(day.year))
            + f"年{_written(day.month)}月{_written(day.day)}日"
        )
        return self._rng.choice(
            [plain] * 12 + [f"{day:%Y年%m月%d日}"] * 2 + [written, day.isoformat()]
        )


def _written(number: int) -> str:
    tens, ones = divmod(number, 10)
    return _DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + _DIGITS[ones] * (ones > 0)
