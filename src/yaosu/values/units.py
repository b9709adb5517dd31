"""Units and currencies, each with the one spelling that the output uses."""

import re

_SAME = ["美元", "港元", "欧元", "日元", "英镑", "韩元", "澳元", "加元", "卢布", "卢比", "泰铢"]
_SAME += ["瑞士法郎", "新台币", "澳门元", "林吉特", "雷亚尔", "比索", "先令", "克朗", "越南盾"]
CURRENCIES = {name: name for name in _SAME} | {
    "元": "元",
    "圆": "元",
    "人民币": "元",
    "rmb": "元",
    "cny": "元",
    "¥": "元",
    "美金": "美元",
    "usd": "美元",
    "us$": "美元",
    "$": "美元",
    "港币": "港元",
    "hkd": "港元",
    "hk$": "港元",
    "eur": "欧元",
    "€": "欧元",
    "£": "英镑",
    "日圆": "日元",
    "澳大利亚元": "澳元",
    "加拿大元": "加元",
    "加币": "加元",
    "新元": "新加坡元",
    "新加坡元": "新加坡元",
    "台币": "新台币",
    "瑞郎": "瑞士法郎",
    "肯先令": "肯先令",
}
UNITS = CURRENCIES | {unit: unit for unit in "股份张%‰人岁"} | {"名": "人", "周岁": "岁"}

CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
UNIT = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))

_SCALE = "[十百千万亿]{1,2}"
_IN_HEADER = re.compile(
    rf"(?:[(/,、]|单位[:为]?)((?:{CURRENCY})?(?:(?:{_SCALE})?(?:{CURRENCY}|股|%)|{_SCALE}))"
    rf"(?=$|[)/,、;.。 ]|币种)|({_SCALE}(?:股|{CURRENCY}))$"
)


def find_unit(header: str) -> str:
    """The unit in a column's header, 质押股数(万股), or in a line such as 单位:万股."""
    found = _IN_HEADER.search(header)
    return found[1] or found[2] if found else ""
