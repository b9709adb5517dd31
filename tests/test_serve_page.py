"""The review page in headless Chromium, against a real server on loopback."""

import json
import re
import shutil
import subprocess
import sys

import openpyxl
import pytest
import samples
from playwright.sync_api import expect, sync_playwright

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

PDF = samples.pdf(
    samples.lines(80, "一、本次股份质押的基本情况")
    + samples.table(
        100,
        [
            ["股东名称", "质押股数（万股）", "质押开始日期", "质权人"],
            ["远山集团", "3,354", "2018年5月21日", "白鹭证券"],
            ["林望舒", "120", "2018年5月22日", "南岭银行"],
        ],
    )
    + samples.lines(200, "上述业务由松涛信托承接。", "青岚科技近日获得政府补助300万元。")
)
MARKUP = '<img src=x onerror="document.title=1"><b>&amp;</b>'
ODD = f"😀👨‍👩‍👧{MARKUP}\r\n\0𠮷野集团🚀以2.5亿元收购青禾𠀀科技。"

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""
ENDS = """(words) => {
  const walker = document.createTreeWalker(document.getElementById("text"), NodeFilter.SHOW_TEXT);
  const units = [];
  while (walker.nextNode()) {
    for (let at = 0; at < walker.currentNode.length; at++) units.push([walker.currentNode, at]);
  }
  const start = document.getElementById("text").textContent.indexOf(words);
  const [node, last] = units[start + words.length - 1];
  const range = new Range();
  range.setStart(...units[start]);
  range.setEnd(node, last + 1);
  const box = range.getBoundingClientRect();
  return [box.left + 1, box.right - 1, box.top + box.height / 2];
}"""


class Server:
    def __init__(self, database):
        self.database, self.process, self.url = database, None, ":0"

    def start(self, *options):
        """After a kill it takes the same port again."""
        port = self.url.rpartition(":")[2]
        command = [sys.executable, "-m", "yaosu", "serve", "--port", port, *options]
        self.process = subprocess.Popen(
            [*command, "--database", self.database], stderr=subprocess.PIPE, encoding="utf-8"
        )
        self.url = re.search(r"http://\S+", self.process.stderr.readline())[0]
        return self.url

    def kill(self):
        self.process.kill()
        assert "Traceback" not in self.process.communicate()[1]


@pytest.fixture
def server(tmp_path):
    yield (made := Server(tmp_path / "review.sqlite"))
    made.kill()


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def visit(browser, server):
    faults, contexts = [], []

    def page_for(locale, *options):
        url = server.start(*options)
        contexts.append(browser.new_context(locale=locale, viewport={"width": 1400, "height": 900}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: url in sent.url or faults.append(sent.url))
        page.goto(url)
        return page

    yield page_for
    for context in contexts:
        context.close()
    assert faults == []


def drag_over(page, words):
    left, right, y = page.evaluate(ENDS, words)
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=2)
    page.mouse.up()


def select_by_keys(page, words):
    page.keyboard.press("f")
    page.keyboard.insert_text(words)
    page.keyboard.press("Enter")


def value(card, role):
    return card.locator(f"[data-role='{role}'] .value")


def export(page, label, path):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(path)
    return path


def test_from_a_pdf_through_corrections_and_a_kill_to_a_model(visit, server, run, tmp_path):
    page = visit("zh-CN")
    expect(page.locator("#welcome")).to_contain_text("把文件拖到这里")
    page.evaluate(DROP, ["质押公告.pdf", list(PDF)])
    pledges, grant = page.locator("[data-type=股权质押]"), page.locator("[data-type=政府补助]")
    expect(value(pledges, "质押金额")).to_have_text(["33,540,000 股", "1,200,000 股"])
    value(pledges.last, "接收方").click()
    expect(page.locator("td mark.evidence")).to_have_text("南岭银行")

    drag_over(page, "松涛信托")
    page.get_by_role("menuitem", name="接收方").click()
    expect(value(pledges, "接收方")).to_have_text(["白鹭证券", "松涛信托"])
    page.keyboard.press("x")
    expect(pledges).to_have_count(1)
    page.keyboard.press("u")
    expect(pledges).to_have_count(2)

    select_by_keys(page, "补助")
    page.keyboard.press("e")
    page.get_by_placeholder("搜索类型").fill("政府补助")
    page.keyboard.press("Enter")
    page.locator("[name=role]").nth(0).fill("获得方")
    page.locator("[name=role]").nth(1).fill("补助金额")
    page.locator("[name=kind]").nth(1).select_option("money")
    page.get_by_role("button", name="保存").click()
    expect(grant.locator(".ys-trigger")).to_have_text("补助")
    for key, words in enumerate(["青岚科技", "300万元"], 1):
        select_by_keys(page, words)
        page.keyboard.press(str(key))
        expect(grant.locator("dd")).to_have_count(key)

    server.kill()
    server.start()
    page.reload()
    expect(value(pledges, "接收方")).to_have_text(["白鹭证券", "松涛信托"])
    expect(value(grant, "补助金额")).to_have_text("3,000,000 元")
    page.keyboard.press("d")
    expect(page.locator("#tally")).to_have_text("已复核 1 / 1")

    book = openpyxl.load_workbook(export(page, "导出表格", tmp_path / "events.xlsx"))
    assert {"松涛信托", 1_200_000} <= set(list(book["股权质押"].values)[2])
    assert {"青岚科技", 3_000_000} <= set(list(book["政府补助"].values)[1])
    labels = export(page, "导出训练数据", tmp_path / "labels.jsonl")
    trained = run("train", labels, "-o", "model", "--epochs", 1)
    assert trained.returncode == 0, trained.stderr
    [schema] = run("schema", "--model", "model", "--json").lines
    assert list(schema["types"]["政府补助"]["roles"]) == ["获得方", "补助金额"]


def test_offsets_after_rare_characters_and_markup_as_text(visit, tmp_path):
    page = visit("en-GB", "--token", "s3cret")
    page.locator("[type=password]").fill("s3cret")
    page.keyboard.press("Enter")
    expect(page.locator("#welcome")).to_contain_text("Drop files here")
    page.evaluate(DROP, ["a.jsonl", list(json.dumps({"text": ODD, "title": MARKUP}).encode())])
    for place in ("#text", "#title", ".document .title"):
        expect(page.locator(place)).to_contain_text(MARKUP)

    card = page.locator(".event[aria-current=true]")
    drag_over(page, "收购")
    page.get_by_role("menuitem", name="New event").click()
    page.get_by_placeholder("Search the types").fill("lawsuit")
    page.keyboard.press("Enter")
    expect(card).to_have_attribute("data-type", "起诉")
    chosen = ["&amp;", "𠮷野集团🚀", "青禾𠀀科技"]
    for key, (select, words) in enumerate(
        zip([select_by_keys, drag_over, select_by_keys], chosen, strict=True), 1
    ):
        select(page, words)
        page.keyboard.press(str(key))
        expect(card.locator("dd")).to_have_count(key)
        card.locator("dd .value").last.click()
        assert "".join(page.locator("mark.evidence").all_text_contents()) == words
    expect(page.locator(":is(#sheet, #panel, #queue) img, #text b")).to_have_count(0)

    page.keyboard.press("d")
    expect(page.locator("#tally")).to_have_text("1 of 1 reviewed")
    line = json.loads(export(page, "Export training data", tmp_path / "l.jsonl").read_bytes())
    [event] = [event for event in line["events"] if event["type"] == "起诉"]
    assert [ODD[a["start"] : a["end"]] for a in event["arguments"]] == chosen

    page.evaluate(DROP, ["empty.pdf", []])
    expect(page.locator("#notices .error")).to_contain_text("empty.pdf: not a PDF")
