"""Words without which a type cannot be present. They turn unknown types into known negatives."""

import re
from dataclasses import replace

from yaosu.labels.example import Example
from yaosu.labels.load import every_role
from yaosu.prepare.clean import fold
from yaosu.schema import builtin_schema

ROLES = every_role(builtin_schema())
PLEDGE_TYPES = ("股权质押", "股权解除质押", "质押展期", "累计质押")

_CUES = {
    "质押": "押",
    "股份股权转让": "股权|[收并回认]购|购买|转让|受让|[增减]持|[卖买][出入给下]|[出抛]售|拍卖|新进"
    "|[入换持]股|[加减清建]仓|划转|易主",
    "投资": "投|[收并认]购|购[买入]|增[持资]|买[入下]|新进|受让"
    "|[融出注斥]资|[入参]股|[加建]仓|举牌|设立|出售|转让",
    "起诉": "诉|判[决令处]|裁[定决]|仲裁|[状被原控]告|告上|纠纷|指控|审理|索赔",
    "减持": "减持|卖|[出抛]售|转让|退出|[清减]仓|套现|持股.{0,12}[降减]",
    "收购": "[收并竞]购|购买|受让|入主|控制权|间接控|买[下入]|要约",
    "担保": "担保|保证",
    "中标": "中标|中选|成交(?:供应商|通知)|候选人",
    "签署合同": "签|订立|合同|协议|订单|合作",
    "判决": "判|裁[定决]|仲裁|审理|[一二终]审",
    "破产清算": "破产|重整|清算|清盘",
    "重大安全事故": "事故|火灾|爆[炸燃]|[起失]火|泄漏|坍塌|伤亡",
    "重大对外赔付": "赔|补偿",
    "重大资产损失": "损失|受灾|灾害|减值|被盗",
    "高层死亡": "[去逝离辞过]世|病[逝故]|身[故亡]|失联|死亡|遇难",
    "股东减持": "减持.*\\d万?股|\\d万?股.*减持",
    "股东增持": "增持.*\\d万?股|\\d万?股.*增持",
    "股权冻结": "冻结",
    "股权质押": "质押",
    "股权解除质押": "解除|解押|解质|购回",
    "质押展期": "展期|延期|延长",
    "累计质押": "质押",
    "股份回购": "(?<!式)回购",
}
# These hold a cue, and tell of no event.
FALSE_FRIENDS = re.compile(
    r"投资(?:者|人士|收益|价值|建议|风险|评级|机会|方向|热点|策略|理念|逻辑|顾问|需求|增速|主线|环境|管理|有限|性|组合|银行)"
    r"|(?:固定资产|基建|制造业|房地产|房地产开发|民间|有效|价值|外商|政府|开发)投资"
    r"|投[票放入产运诉向用递保行研]|[逆正]回购|回购(?:操作|利率)|中标(?:利率|收益率)"
    r"|\"?(?:增持|减持|买入|卖出)\"?(?:的?投资)?评级|(?:维持|给予|[上下]调至)\"?(?:增持|减持|买入|卖出)"
    r"|净[买卖][入出]|融资(?:余额|融券|成本|规模|需求|环境|渠道|买入|净|难)|(?:社会|直接)融资"
    r"|担保(?:行业|业务|机构|基金|体系)|保证金|签[证发字]|标签|告诉|诉求|[研预评]判|判断|谈判|收购价格?[上下]|购买力"
    r"|签署.{0,12}(?:法案|行政令|命令|法令|总统令)|(?:加强|深化|国际|经贸|务实|交流|开放|区域)合作"
    r"|股权激励|人质|死亡病例|减值准备|信用减值"
)


def without_cue(text: str) -> set[str]:
    """The types that `text` cannot hold."""
    plain = FALSE_FRIENDS.sub(" ", fold(text))
    return {name for name, cue in _CUES.items() if not re.search(cue, plain)}


def denying(example: Example, absent: set[str]) -> Example:
    """`example`, also labelling the types in `absent` as not there."""
    added = {name: ROLES[name] for name in ROLES if name in absent}
    return replace(example, labelled=added | dict(example.labelled))
