import re
from pathlib import Path

import pytest

import yaosu
from yaosu.schema import builtin_schema, load_schema

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[types", "not a usable schema"),
        ("", "has no types"),
        ('[types."捐赠"]', "needs a table of roles"),
        ('[types."捐赠".roles]\n"金额" = "money"', "needs a table"),
        ('[types."捐赠".roles]\n"金额" = { kind = "cash" }', "use one of"),
        ('[types."捐赠".roles]\n"金额" = { knd = "money" }', "unknown key 'knd'"),
        ('[types."捐赠"]\nfamily = "many"\nroles = { a = {} }', "go together"),
        (
            '[types."捐赠"]\nfamily = "many"\nanchor = "b"\nroles = { a = {} }',
            "not one of its roles",
        ),
    ],
)
def test_a_bad_schema_names_its_fault(tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    with pytest.raises(yaosu.YaosuError, match=f"mine.toml.*{message}|mine.toml is {message}"):
        load_schema(tmp_path / "mine.toml")


def test_the_docs_list_every_type_with_its_roles():
    rows = dict(
        re.findall(
            r"^\| (\S+) \|.*\| (.*) \|$", (ROOT / "docs/event-types.md").read_text("utf-8"), re.M
        )
    )
    for kind in builtin_schema():
        assert rows[kind.name].replace("*", "").split(", ") == [role.name for role in kind.roles]
