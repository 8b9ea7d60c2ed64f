import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from maestro.runs import citations

SOURCE = """\
TTL = 0
def 합계(items):
    if not items:
        return
    total = sum(item.price
                for item in items)
    return total
print(compute(total))
pass
print(compute(total))
"""


def check(ws, quote, line=1, file="src/a b.py"):
    return citations.check_all({"file": file, "line": line, "quote": quote}, ws.project)


@pytest.fixture(autouse=True)
def source(ws):
    ws.write("src/a b.py", b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())


@pytest.mark.parametrize(
    ("quote", "line", "expected"),
    [
        ("if not items:", 3, ("verified", 3)),
        ("total=sum( item.price for item in items )", 6, ("verified", 6)),
        (unicodedata.normalize("NFD", "def 합계(items):"), 2, ("verified", 2)),
        ("TTL = 0", 1, ("verified", 1)),
        ("if not items:", -5, ("moved", 3)),
        ("print(compute(total))", 400, ("moved", 10)),
        ("if items:", 3, ("unverified", 3)),
        ("return", 4, ("unverified", 4)),
        ("in it", 6, ("unverified", 6)),
        (" \n", 4, ("unverified", 4)),
    ],
)
def test_a_quote_is_found_whatever_its_white_space(ws, quote, line, expected):
    checked = check(ws, quote, line)
    assert (checked["check"], checked["line"]) == expected


@pytest.mark.parametrize("file", ["./src/a b.py", "src\\a b.py", "{root}/src/a b.py"])
def test_a_path_is_put_in_its_standard_form(ws, file):
    checked = check(ws, "if not items:", 3, file.format(root=ws.root))
    assert (checked["check"], checked["file"]) == ("verified", "src/a b.py")


@pytest.mark.parametrize(
    "file",
    [
        "../outside.py",
        "link.py",
        ".gran-maestro/prompt.md",
        "src",
        "nope.py",
        "a\0b",
        "x" * 9000,
        "",
    ],
)
def test_only_the_projects_own_files_count(ws, file):
    (ws.root / "link.py").symlink_to(ws.write("../outside.py", SOURCE))
    ws.write(".gran-maestro/prompt.md", SOURCE)
    assert check(ws, "if not items:", 3, file)["check"] == "unverified"


@given(st.lists(st.text(), min_size=1), st.data(), st.integers())
def test_a_true_quote_always_holds_and_ends_up_on_its_line(ws, lines, data, claimed):
    lines = [line.replace("\n", "").replace("\r", "") for line in lines]
    position = data.draw(st.integers(0, len(lines)))
    lines.insert(position, "unique_marker = find(me)")
    ws.write("any.txt", "\n".join([*lines, ""]).encode())
    gap = data.draw(st.text(" \t\n", max_size=3))

    checked = check(ws, gap.join(["unique_marker", "=", "find(me)"]), claimed, "any.txt")

    assert citations.holds(checked)
    assert checked["line"] == position + 1


@given(st.text(), st.integers(), st.text())
def test_any_citation_gets_a_verdict_and_a_false_one_never_holds(ws, quote, line, file):
    assert not citations.holds(check(ws, quote + "§", line))
    assert not citations.holds(check(ws, quote, line, "no-" + file))
