import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from filings import filing, values
from transformers import BertConfig, BertModel, BertTokenizer

import yaosu
from yaosu.document import Document
from yaosu.labels.example import Example, Label, Record
from yaosu.labels.load import every_role
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.model.questions import query_of
from yaosu.model.runtime import Graph
from yaosu.model.vocab import framed
from yaosu.prepare.prepared import prepare
from yaosu.schema import builtin_schema
from yaosu.train import loop
from yaosu.train.align import Reach, place
from yaosu.train.graphs import to_graph, weights_of
from yaosu.train.learn import new_part
from yaosu.train.lessons import Lesson
from yaosu.train.loss import batch_loss
from yaosu.train.presets import PRESETS
from yaosu.train.pretrained import load_pretrained
from yaosu.train.run import Plan, train_files
from yaosu.train.shrink import draw, imitate, prune
from yaosu.train.store import load_trainable, save

SCHEMA = builtin_schema()
NAMES = ["白鹭电气", "南岭建工", "澄江药业", "松涧食品", "远帆物流", "西岭矿业"]
PLEDGE = (Path(__file__).parent.parent / "examples/pledge.txt").read_text("utf-8")
OLD = [PLEDGE, "澄江药业以4.5亿元收购禾丰生物51%的股权。", "白鹭电气中标南岭电网采购项目。"]


def sentence(kind, trigger, roles, number):
    name, amount = NAMES[number % len(NAMES)], f"{number * 37 + 100}万元"
    text = f"{['', '昨日，', '据悉，'][number % 3]}{name}{trigger}{amount}。"
    words = zip(["trigger", *roles], [trigger, name, amount], strict=True)
    spans = [
        {"role": r, "word": w, "span": [text.index(w), text.index(w) + len(w)]} for r, w in words
    ]
    return {"id": str(number), "content": text, "events": [{"type": kind, "mentions": spans}]}


def write(path, lines):
    path.write_text("\n".join(json.dumps(line) for line in lines))
    return path


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """A BERT folder with random weights."""
    folder = tmp_path_factory.mktemp("encoder")
    chars = sorted(set("".join(NAMES) + "昨日,据悉中标万元。0123456789周明远减持股年月"))
    vocab = {
        token: i for i, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *chars])
    }
    BertTokenizer(vocab=vocab).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "intermediate_size": 64,
    }
    BertModel(BertConfig(vocab_size=len(vocab), initializer_range=0.1, **sizes)).save_pretrained(
        folder
    )
    return str(folder)


def bid(labelled=None):
    labels = (Label("trigger", "中标"), Label("中标方", "白鹭电气"), Label("中标金额", "300万元"))
    return Example(
        Document("白鹭电气中标300万元。"), (Record("中标", labels),), labelled or every_role(SCHEMA)
    )


def test_the_encoder_computes_what_the_pretrained_one_does(tiny):
    encoder, vocab = load_pretrained(tiny)
    theirs = BertModel.from_pretrained(tiny)(
        **BertTokenizer.from_pretrained(tiny)("白鹭电气中标", return_tensors="pt")
    )
    ours = encoder(torch.from_numpy(framed(vocab.encode("白鹭电气中标")))[None])
    assert torch.allclose(ours, theirs.last_hidden_state, atol=1e-4)


def test_imitation_brings_a_pruned_encoder_closer(tiny):
    full, vocab = load_pretrained(tiny)
    stream = vocab.encode("".join(random.Random(0).choices(vocab.characters, k=2000)))
    sample = draw(stream, 8, 64, random.Random(0))
    thin = prune(full, sample[:1], layers=2, heads=2, feed_forward=16)
    before = (thin(sample) - full(sample)).square().mean()
    imitate(thin, full, stream, 30, lambda *_: None)
    assert (thin(sample) - full.cpu()(sample)).square().mean() < before < 0.5


@pytest.mark.parametrize("focal", [False, True])
def test_unlabelled_types_and_roles_stay_out_of_the_loss(tiny, focal):
    part = new_part(*load_pretrained(tiny), SCHEMA, list(SCHEMA.types), 0)
    lesson = Lesson.of(
        bid({"中标": frozenset({"中标方", "中标日期"})}), SCHEMA, part.vocab, Reach()
    )
    batch = list(lesson.draw(SCHEMA, [True], random.Random(0)))
    network = part.network
    batch_loss(part.encoder, network, batch, focal, 0).backward()
    taught = [
        name for name, g in zip(network.types, network.heads.types.bias.grad, strict=True) if g
    ]
    pointed = [
        name for name, g in zip(network.slots, network.reader.starts.bias.grad, strict=True) if g
    ]
    assert (taught, set(pointed)) == (["中标"], {"<anchor>", "sub", "date"})


def test_strings_are_placed_at_the_telling_mention_and_misses_are_reported():
    body = (
        "远山控股集团有限公司（以下简称“远山集团”）持有1500000股。"
        "远山集团于2018年5月2日质押500000股。累计质押50万股。"
    )
    strings = {
        "质押方": "远山控股集团有限公司",
        "质押金额": "500000",
        "质押开始日期": "2018-05-02",
        "接收方": "江州证券",
    }
    record = Record("股权质押", tuple(Label(*pair) for pair in strings.items()))
    example, reach = (
        Example(Document(filing("质押公告", body)), (record,), every_role(SCHEMA)),
        Reach(),
    )
    prepared = prepare(example.document.text)
    [placed], text = place(example, prepared, SCHEMA, reach), prepared.copy.text
    assert placed.anchor.spans[0][0] == text.index("质押500000") + 2
    assert [text[slice(*span)] for span in placed.anchor.echoes] == ["50万"]
    assert [text[slice(*target.spans[0])] for _, target in placed.roles] == [
        "远山集团",
        "2018年5月2日",
    ]
    assert [label.text for _, _, label in reach.missed] == ["江州证券"]
    assert "接收方" not in placed.known


def test_a_resumed_run_ends_where_an_unbroken_one_does(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_SAVE_EVERY_S", -1)

    def fit(name, stop_at=None, run="same"):
        def progress(done, *_):
            steps.append(done)
            if len(steps) == stop_at:
                raise KeyboardInterrupt

        part, steps = new_part(*load_pretrained(tiny), SCHEMA, list(SCHEMA.types), 0), []
        lessons = [Lesson.of(bid(), SCHEMA, part.vocab, Reach())] * 4
        settings, checkpoint = (
            loop.Settings(epochs=3, step_tokens=20),
            loop.Checkpoint(tmp_path / name, run),
        )
        loop.fit(part.encoder, part.network, lessons, SCHEMA, settings, checkpoint, progress)
        return part.network.reader.blend.weight, len(steps)

    whole, steps = fit("whole")
    with pytest.raises(KeyboardInterrupt):
        fit("broken", stop_at=4)
    with pytest.raises(yaosu.YaosuError, match="other data or settings"):
        fit("broken", run="other")
    resumed, rest = fit("broken")
    assert rest == steps - 3
    assert torch.allclose(resumed, whole, atol=1e-5)


def test_a_fresh_model_learns_from_mixed_formats(tiny, tmp_path):
    bids = write(
        tmp_path / "a.jsonl", [sentence("中标", "中标", ["sub", "amount"], n) for n in range(30)]
    )
    sale = {"event_type": "股东减持", "减持的股东": "周明远", "减持金额": "300"}
    notice = {"doc_id": "1", "content": filing("减持公告", "周明远减持300股。"), "events": [sale]}
    sales = write(tmp_path / "b.jsonl", [notice])
    train_files([bids, sales], [bids], None, tmp_path / "model", Plan(encoder=tiny, epochs=120))
    model = yaosu.load(tmp_path / "model")
    assert list(model.schema.types) == ["中标", "股东减持"]
    assert values(model.extract("南岭建工中标765万元。"), "中标") == [
        {"中标方": "南岭建工", "中标金额": 7_650_000}
    ]
    assert "argument_f1" in (tmp_path / "model/README.md").read_text("utf-8")
    assert {p.name for p in (tmp_path / "model").iterdir()} == {
        "README.md",
        "encoders",
        "model.json",
        "parts",
        "schema.toml",
    }


@pytest.mark.parametrize("preset", ["paper", "compact"])
def test_the_other_presets_learn(tiny, tmp_path, monkeypatch, preset):
    # The paper's learning rate suits a pretrained encoder, which this one is not.
    quick = replace(PRESETS[preset], encoder_rate=2e-3, reader_rate=2e-3, step_tokens=200)
    monkeypatch.setitem(PRESETS, preset, quick)
    bids = write(
        tmp_path / "a.jsonl", [sentence("中标", "中标", ["sub", "amount"], n) for n in range(30)]
    )
    train_files([bids], [bids], None, tmp_path / "m", Plan(encoder=tiny, preset=preset, epochs=40))
    assert values(yaosu.load(tmp_path / "m").extract("昨日，南岭建工中标211万元。"), "中标") == [
        {"中标方": "南岭建工", "中标金额": 2_110_000}
    ]
    folder = open_folder(tmp_path / "m")
    [part] = load_trainable(folder)
    assert (part.network.joined, part.encoder.shape.heads) == (
        (True, 4) if preset == "paper" else (False, 2)
    )
    assert folder.dev_f1 > 0.9


def test_a_joined_question_is_encoded_as_bert_encodes_a_pair(tiny):
    encoder, vocab = load_pretrained(tiny, paired=True)
    pair = BertTokenizer.from_pretrained(tiny)("中标中标", "白鹭电气中标", return_tensors="pt")
    theirs = BertModel.from_pretrained(tiny)(**pair).last_hidden_state
    ids = vocab.encode("白鹭电气中标")
    row = torch.from_numpy(framed([*query_of(vocab, ids, "中标", (4, 6)), *ids]))[None]
    twice = encoder(torch.cat([row, row], 1), [row.shape[1]] * 2)
    assert torch.allclose(encoder(row), theirs, atol=1e-4)
    assert torch.allclose(twice, torch.cat([theirs, theirs], 1), atol=1e-4)


def test_a_huge_weight_does_not_cost_its_row_the_rest():
    torch.manual_seed(0)
    layer = torch.nn.Sequential(torch.nn.Linear(256, 16))
    layer[0].weight.data[3, 7] = 12
    given = torch.rand(1, 9, 256).index_fill(2, torch.tensor(7), 0.01)
    graph = to_graph(layer, {"given": (given, 1)}, int8=True)
    assert torch.allclose(torch.from_numpy(Graph(graph)(given.numpy())[0]), layer(given), atol=0.02)
    layer.load_state_dict(weights_of(graph))
    assert to_graph(layer, {"given": (given, 1)}, int8=True) == graph


def test_a_model_loaded_for_training_and_exported_gives_the_same_events(extractor, tmp_path):
    folder = open_folder(BUNDLED)
    save(tmp_path, "again", folder.schema, load_trainable(folder))
    again = yaosu.load(tmp_path)
    for text in OLD:
        assert again.extract(text).events == extractor.extract(text).events != ()


def test_a_new_type_leaves_the_old_ones_as_they_were(extractor, run, tmp_path):
    write(
        tmp_path / "new.jsonl", [sentence("捐赠", "捐赠", ["捐赠方", "金额"], n) for n in range(20)]
    )
    done = run("train", "new.jsonl", "-o", "model")
    assert done.returncode == 0
    assert "too few" in done.stderr
    model = yaosu.load(tmp_path / "model")
    assert values(model.extract("岱川股份捐赠80万元。"), "捐赠") == [
        {"捐赠方": "岱川股份", "金额": 800_000}
    ]
    for text in OLD:
        assert model.extract(text).events == extractor.extract(text).events


def test_a_folder_of_other_files_is_not_written_into(tmp_path):
    data = write(tmp_path / "a.jsonl", [sentence("中标", "中标", ["sub", "amount"], 0)])
    with pytest.raises(yaosu.YaosuError, match="holds other files"):
        train_files([data], [], None, tmp_path, Plan())
