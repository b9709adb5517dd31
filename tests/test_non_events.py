"""The bundled model on denials and generic talk."""

import pytest

from benchmarks.non_events import alarms, non_events


def test_few_unseen_wordings_give_an_event(extractor):
    texts = [text for texts in non_events().values() for text in texts]
    assert len(alarms(extractor, texts)) < len(texts) / 10


def test_the_usual_wordings_give_none(extractor):
    texts = [
        "公司否认收购传闻。",
        "公司不存在对外担保。",
        "央行今日开展100亿元逆回购操作，中标利率2.2%。",
        "江州证券给予青禾乳业增持评级。",
        "公司被依法宣告破产的，依照有关企业破产的法律实施破产清算。",
        "担保行业整体增速放缓。",
    ]
    assert alarms(extractor, texts) == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("澄江药业以4.5亿元收购禾丰生物，本次交易不存在关联关系。", "收购"),
        ("白鹭电气为子公司提供不超过2亿元的担保，目前不存在逾期担保。", "担保"),
        ("石桥机械起诉东湖重工侵权，东湖重工否认抄袭。", "起诉"),
        ("澄江药业以4.5亿元收购禾丰生物，但否认存在利益输送。", "收购"),
        ("白鹭电气中标南岭电网采购项目，公司否认存在围标行为。", "中标"),
        ("尽管此前并不被看好，白鹭电气仍中标南岭电网采购项目。", "中标"),
    ],
)
def test_a_negation_of_something_else_leaves_the_event(extractor, text, kind):
    assert kind in {event.type for event in extractor.extract(text).events}
