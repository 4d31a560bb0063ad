"""Drives the explorer's page in Chromium, from local files."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import brogue
from brogue.passes import define_pass

pytestmark = pytest.mark.needs("chromium")

SQUARES = Path(__file__).parents[2] / "examples/passes/squares.mlir"
MARKUP = "</script><img src=x onerror=alert(1)><!--<script>&amp;$data"


@define_pass("explore-test-fail")
def fail(op):
    raise ValueError(MARKUP)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        # The validation layer is for brogue's use of Vulkan, not Chromium's.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("VK_")}
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), env=environment)


@pytest.fixture
def show(browser, tmp_path):
    """Opens a page, which must not throw, open a dialog or ask for anything else."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(20_000)
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.endswith("/page.html") or faults.append(request.url))

    def show(html):
        (tmp_path / "page.html").write_text(html, encoding="utf-8")
        page.goto((tmp_path / "page.html").as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def explored(text, passes):
    names = {}
    return brogue.explore(brogue.parse(text, names=names), passes, names=names)


def texts(page, selector):
    return [text.strip() for text in page.locator(selector).all_text_contents()]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_stepping_and_following_an_op(show):
    page = show(explored(SQUARES.read_text(), "inline,cse,convert-to-llvm").html)
    assert texts(page, ".step b") == ["input", "inline", "cse", "convert-to-llvm"]
    assert texts(page, ".step .number")[:3] == ["19 ops", "14 ops", "−5"]
    assert texts(page, "#details button.tally") == ["fold arith.addi1", "inline1"]
    press(page, "ArrowRight")
    assert texts(page, ".added .text") == ["%square = arith.muli %left, %left : i32"]
    assert texts(page, "mark") == ["%right", "%left"]
    press(page, "b")
    assert (len(texts(page, ".removed")), texts(page, ".added")) == (2, [])
    press(page, "d", "n")
    assert texts(page, ".row.selected .text") == ["%right = arith.muli %item, %twice : i32"]
    assert texts(page, ".event.current > *") == ["cse", "replaced by", "%left = arith.muli %item, %twice : i32"]

    page.click(".step >> text=convert-to-llvm")
    page.click(".added:has-text('%left = llvm.mul')")
    assert texts(page, ".event b") == ["input", "inline", "cse", "convert-to-llvm"]
    assert texts(page, ".event p")[1:] == ["became", "inlined at", "took the place of", "became"]
    page.click(".entry:has-text('%scaled')")
    assert texts(page, "#heading") == ["input"]
    assert texts(page, ".row.selected .text") == ["%scaled = arith.muli %x, %by : i32"]

    press(page, "Escape", "ArrowRight")
    page.click("button.tally:has-text('fold arith.addi')")
    assert texts(page, ".row.selected .text") == ["%shifted = arith.addi %scaled, %zero : i32"]
    assert texts(page, ".event .rule") == ["by fold arith.addi"]


def test_text_stays_text(show, tmp_path):
    source = tmp_path / "<b>\udcff&lt;.mlir"
    quoted = f'"{MARKUP}\udcfe"'
    line = f'"my.<i>{MARKUP}"() {{{quoted} = {quoted}, raw = #my.raw<{quoted}>}} : () -> () loc({quoted})'
    source.write_bytes(line.encode("utf-8", "surrogateescape"))
    command = ["brogue", "explore", source, "--allow-unregistered-dialect", "--cse"]
    page = show(subprocess.run(command, capture_output=True, check=True).stdout.decode())
    page.click(".row:has-text('raw')")
    assert texts(page, ".row.selected .text")[0].count(f'"{MARKUP}\\FE"') == 3
    assert texts(page, "#details > h2, #details > p") == [f"my.<i>{MARKUP}✕", f'loc("{MARKUP}\\FE")']
    assert texts(page, "#file") == ["<b>\\FF&lt;.mlir"]
    assert page.locator("img, i, #file b").count() == 0 and page.locator("script").count() == 2


def test_a_failed_run_in_a_notebook(show):
    cell = explored(SQUARES.read_text(), "inline,explore-test-fail,cse")._repr_html_()
    page = show(f"<!doctype html><meta charset=utf-8>{cell}{cell}")
    first, second = page.frames[1:]
    first.click(".step >> text=inline")
    assert (texts(first, "#messages"), texts(first, "#heading")) == ([""], ["inline+1−7"])
    assert texts(second, ".step b") == ["input", "inline", "explore-test-fail failed"]
    assert f"ValueError: {MARKUP}" in texts(second, "#messages .error")[0]


def test_only_the_visible_lines_are_drawn(show):
    body = "".join(f"%v{at + 1} = arith.muli %v{at}, %v0 : i32\n" for at in range(3000))
    text = f"func.func @f(%v0: i32) -> i32 {{\n{body}%dead = arith.addi %v0, %v0 : i32\nreturn %v3000 : i32\n}}"
    page = show(explored(text, "cse").html)
    assert texts(page, ".fold") == ["⋯ 2,994 unchanged lines"]
    press(page, "/", *"v1500 =", "Enter")
    assert texts(page, ".row.selected .text") == ["%v1500 = arith.muli %v1499, %v0 : i32"]
    press(page, "Escape", "Escape", "u")
    page.evaluate("document.getElementById('code').scrollTop = 1e9")
    page.wait_for_selector(".removed:has-text('%dead')")
    assert texts(page, ".fold") == [] and page.locator(".row").count() < 100
