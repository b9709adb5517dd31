import json
from dataclasses import replace

import numpy as np
import pytest
import tomli_w
import torch
from filings import bid, values

import yaosu
from yaosu.labels.load import load_examples
from yaosu.model.decode import Ballot, find_spans
from yaosu.model.folder import BUNDLED, open_folder
from yaosu.schema import Schema
from yaosu.train.store import load_trainable, save

DEAL = "澄江药业收购禾丰生物51%的股权。"


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Two copies of the bundled model, of which `weak` finds no amounts."""
    root, folder = tmp_path_factory.mktemp("models"), open_folder(BUNDLED)
    [part] = load_trainable(folder)
    slot = part.network.slots.index(folder.schema["中标"].role("中标金额").slot)
    with torch.no_grad():
        part.network.reader.starts.bias[slot] = -100
    save(root / "weak", "blind", folder.schema, [part], dev_f1=0.2)
    save(root / "good", "sound", folder.schema, load_trainable(folder), dev_f1=0.6)
    return root


def rescored(models, tmp_path, name, f1):
    (tmp_path / name).mkdir()
    for path in (models / name).iterdir():
        (tmp_path / name / path.name).symlink_to(path)
    manifest = json.loads((models / name / "model.json").read_text("utf-8"))
    (tmp_path / name / "model.json").unlink()
    (tmp_path / name / "model.json").write_text(json.dumps(manifest | {"dev_f1": f1}))
    return tmp_path / name


def test_the_better_model_outvotes_the_worse(models, tmp_path):
    def amounts(*folders):
        return [one.get("中标金额") for one in values(yaosu.load(folders).extract(bid(0)), "中标")]

    assert amounts(models / "weak", models / "weak", models / "good") == [1_000_000]
    assert amounts(models / "weak", rescored(models, tmp_path, "good", 0.05)) == [None]


def test_the_majority_settles_a_spans_edge():
    def ballot(weight, last):
        return Ballot(
            weight, np.where(np.arange(6) == 0, 9, -9), np.where(np.arange(6) == last, 9, -9)
        )

    votes = [ballot(0.3, 3), ballot(0.3, 3), ballot(0.4, 5)]
    [mention] = find_spans(votes, "白鹭电气集团", np.arange(6), "name", 0.0)
    assert (mention.start, mention.end, round(mention.confidence, 1)) == (0, 4, 0.6)


def test_models_that_differ_on_a_types_roles_are_refused(models, tmp_path):
    other = rescored(models, tmp_path, "good", 0.6)
    kind = open_folder(other).schema["中标"]
    fewer = Schema({**open_folder(other).schema.types, "中标": replace(kind, roles=kind.roles[:2])})
    (other / "schema.toml").unlink()
    (other / "schema.toml").write_text(tomli_w.dumps(fewer.to_dict()), "utf-8")
    with pytest.raises(yaosu.YaosuError, match="give 中标 different roles"):
        yaosu.load([models / "good", other])


def test_label_keeps_what_all_agree_on_as_training_data(run, models, extractor, tmp_path):
    texts = [bid(0), DEAL, "今天天气很好。"]
    (tmp_path / "news.csv").write_text("\n".join(["text", *texts]), "utf-8")
    both = ["--model", models / "weak", "--model", models / "good"]
    done = run("label", "news.csv", "-o", "agreed.jsonl", *both)
    assert done.stderr == "kept 2 of 3 texts, 1 with events\n"
    deal, weather = load_examples(tmp_path / "agreed.jsonl", extractor.schema)
    assert (deal.records[0].type, weather.records) == ("收购", ())
    assert "投资" not in deal.labelled
    assert weather.labelled.keys() == extractor.schema.types.keys()

    run("label", "news.csv", "-o", "voted.jsonl", "--voted", *both)
    assert len(load_examples(tmp_path / "voted.jsonl", extractor.schema)) == 3
    scores = [run("evaluate", "voted.jsonl", "--json", *m).lines[0] for m in (both, both[:2])]
    assert scores[0]["argument_f1"] == 1 > scores[1]["argument_f1"]
