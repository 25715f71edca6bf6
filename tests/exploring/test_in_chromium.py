"""The guide and a case's link, driven in the managed server's own Neo4j Browser."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import dxgraph
from dxgraph.domain.library import edits

PATIENCE = 60_000  # milliseconds, for a busy machine
DRAWN = """nodes => nodes.map(node => ({
    caption: [...node.querySelectorAll('text')].map(line => line.textContent).join('').replaceAll(' ', ''),
    colour: node.querySelector('circle.b-outline').getAttribute('fill')}))"""


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium")
    assert program, "Install Chromium, as .ci/run does."
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(chromium):
    with chromium.new_context(viewport={"width": 1400, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE)
        yield context.new_page()


def log_in(page, url, graph):
    page.goto(url)
    page.get_by_test_id("password").fill(graph.address.password)
    page.get_by_test_id("connect").click()
    expect(page.get_by_text("临床知识图谱")).to_be_visible()


def run_editor(page):
    """Presses ▶, and gives the frame of the result."""
    frames = page.get_by_test_id("frame")
    count = frames.count()
    page.get_by_test_id("editor-Run").click()
    expect(frames).to_have_count(count + 1)
    return frames.first


def test_every_edit_of_the_guide_runs_with_a_click(ward, page):
    ward.write(
        """CREATE (:Finding {name: '腹泻'}), (:Finding {name: '烧心'}),
        (:Indicator {name: '血钾'}), (:Indicator {name: '血淀粉酶'})
        FOREACH (name IN ['急性阑尾炎', '急性胆囊炎', '蛲虫病'] | CREATE (:Disease {name: name, icd10: 'K90.900'}))
        WITH * MATCH (d:Disease {name: '丙病'}) SET d.name = '胃癌'"""
    )
    log_in(page, dxgraph.browser(ward, launch=False), ward)
    guide = page.get_by_test_id("frame").filter(has=page.get_by_test_id("carousel"))
    editor = page.get_by_test_id("activeEditor")
    done = []

    def run(name, grade=None):
        guide.locator(f"p:has(code:text-is('{name}')) + pre").click()
        expect(editor).to_contain_text("WITH")
        if grade:
            editor.locator("textarea").focus()
            for key in ("Control+Home", "ArrowDown", "ArrowDown", "Home", "ArrowRight", "Control+Shift+ArrowRight"):
                page.keyboard.press(key)
            page.keyboard.insert_text(grade)
        frame = run_editor(page)
        expect(frame.locator("td").last).to_contain_text(re.compile("Saved|Removed|Undone"))
        frame.hover()
        frame.get_by_title("Close").click()
        done.append(name)

    while len(set(done)) < len(edits()):
        slide = guide.locator("h3").inner_text()
        guide.get_by_test_id("nextSlide").click()
        expect(guide.locator("h3")).not_to_have_text(slide)
        for name in filter(edits().__contains__, guide.locator("p > code").all_inner_texts()):
            run(name)
            if name == "set-evidence":
                run(name, grade="hallmark")
                facts = dxgraph.query("fact-source", ward, first="腹泻", second="急性阑尾炎")
                assert [row["grade"] for row in facts] == ["hallmark"]
                assert dxgraph.diagnose("腹泻", ward)[0].diagnoses[0].name == "急性阑尾炎"
    yours = {(row["start"], row["relation"]) for row in dxgraph.query("your-facts", ward)}
    assert {("踮脚落地痛", ":Finding"), ("蛲虫寄生症", ":Disease"), ("血钾", "HAS_CRITICAL_LIMITS")} <= yours


def test_a_case_s_link_draws_a_small_picture_that_tells_the_truth(ward, page):
    (result,) = dxgraph.diagnose("男，30岁。右下腹痛，黄疸，无发热。甲素900U/L", ward, save=True)
    log_in(page, result.link, ward)
    frame = run_editor(page)
    expect(frame.locator("g.node").first).to_be_visible()
    colours = {node["caption"]: node["colour"] for node in frame.locator("g.node").evaluate_all(DRAWN)}
    assert "发热" not in colours
    assert colours["无发热"] != colours["黄疸"] == colours["血清甲素浓度明显升高"]
    rank, other = next((rank, found) for rank, found in enumerate(result.diagnoses, 1) if not found.selected)
    assert colours["1.入选甲病"] != colours[f"{rank}.{other.name}"]
    # A tree, although Browser adds every relationship among the nodes that it draws.
    expect(frame.locator("g.relationship")).to_have_count(frame.locator("g.node").count() - 1)

    page.get_by_test_id("activeEditor").locator("textarea").focus()
    page.keyboard.insert_text("MATCH (:Indicator)-[:HAS_RANGE]->(r) RETURN r")
    ranges = run_editor(page).locator("g.node")
    expect(ranges).to_have_count(1)
    assert ranges.evaluate_all(DRAWN)[0]["caption"].replace(".0", "") == "7,40,200,400年龄1~"
