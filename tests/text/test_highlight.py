from xml.etree import ElementTree

import brogue

TEXT = """
func.func @f(%x: tensor<4xf32>) {
  "x.</pre><script>"() {note = "<img src=x> &amp; // \\22", count = 12 : i32} : () -> ()
  return
}
"""


def test_a_notebook_shows_the_text_and_nothing_in_it_becomes_markup():
    module = brogue.parse(TEXT, brogue.Context(allow_unregistered=True))
    page = ElementTree.fromstring(module._repr_html_())
    assert "".join(page.itertext()) == str(module)
    assert {element.tag for element in page.iter()} == {"pre", "span"}
    colours = {span.text.strip(): span.get("style") for span in page}
    assert colours["func.func"] == colours['"x.</pre><script>"'] == colours["return"]
    assert colours["tensor"] == colours["f32"] == colours["i32"]
    assert len({colours[token] for token in ("func.func", "@f", "%arg0", "f32", "12")}) == 5


def test_a_long_module_is_cut_short():
    module = brogue.parse(f'module attributes {{x.y = "{"a" * 300_000}"}} {{}}')
    page = module._repr_html_()
    assert len(page) < 210_000
    assert "more characters" in page
