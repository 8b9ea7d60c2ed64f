import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from maestro.checks import change
from maestro.core import config, snapshots
from maestro.core.errors import MstError
from maestro.core.project import Project


def measure(ws):
    return change.measure(ws.project, config.load(ws.project))


@pytest.fixture
def branched(ws):
    ws.git("switch", "--quiet", "-c", "feature")
    ws.write("committed.txt", "a\n")
    ws.commit()
    ws.git("switch", "--quiet", "main")
    ws.write("on main.txt", "a\n")
    ws.commit()
    ws.git("switch", "--quiet", "feature")
    return ws


def test_a_branch_is_measured_from_its_merge_base_with_untracked_files(branched):
    branched.write("README.md", "# Sample\n\nMore\n")
    branched.write("새 폴더/새 파일.py", "a\nb\n")
    lines = measure(branched).lines
    assert lines == {"README.md": {2, 3}, "committed.txt": {1}, "새 폴더/새 파일.py": {1, 2}}


def test_the_default_branch_is_measured_from_head(branched):
    branched.git("switch", "--quiet", "main")
    assert measure(branched).files == []


def test_origin_names_the_default_branch_and_a_stale_copy_of_it_adds_nothing(branched):
    branched.git("merge", "--no-edit", "main")
    branched.git("update-ref", "refs/remotes/origin/release", "main")
    branched.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/release")
    branched.git("branch", "release", "main~1")
    assert change.default_branch(branched.project) == "release"
    assert measure(branched).present == ["committed.txt"]


def test_the_base_can_be_configured_and_must_exist(branched):
    branched.git("branch", "stacked-on")
    branched.configure({"verify": {"base": "stacked-on"}})
    assert measure(branched).files == []
    branched.configure({"verify": {"base": "--nope"}})
    with pytest.raises(MstError, match=r"verify\.base is '--nope'"):
        measure(branched)


def test_a_moved_file_has_no_changed_lines(ws):
    ws.git("mv", "README.md", "moved.md")
    assert measure(ws).lines == {"moved.md": set()}


def test_outside_git_everything_is_the_change(tmp_path):
    (tmp_path / "a.txt").write_text("a\n", encoding="utf-8")
    project = Project(tmp_path)
    assert change.measure(project, config.load(project)).lines == {"a.txt": {1}}


LINES = st.lists(
    st.sampled_from(
        ["++ b/x", "-- a/x", "@@ -1 +9,9 @@", "\\ No newline", "a\rb", "\x0c", "", "한"]
    ),
    max_size=6,
)


@settings(max_examples=30)
@given(st.text('한 a"\\\t\n', min_size=1, max_size=5), LINES, LINES, st.booleans())
def test_the_added_lines_of_any_file_account_for_its_change(ws, name, old, new, ends_in_newline):
    texts = ["\n".join(old) + "\n", "\n".join(new) + "\n" * ends_in_newline]
    trees = []
    for text in texts:
        ws.write(name, text.encode())
        ws.write("힣 last", f"{len(trees)}\n")
        trees.append(snapshots.take(ws.project))
    lines = change.between(ws.project, *trees).lines
    assert lines.pop("힣 last") == {1}
    assert set(lines) <= {name}
    before, after = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
    added = lines.get(name, set())
    assert added <= set(range(1, len(after) + 1))
    remaining = iter(before)
    assert all(line in remaining for number, line in enumerate(after, 1) if number not in added)


@given(
    st.lists(st.tuples(st.integers(0, 3), st.integers(1, 500), st.integers(0, 3)), min_size=1),
    LINES,
)
def test_hunks_give_exactly_their_lines_whatever_those_hold(hunks, contents):
    filler = (contents or [""]) * 3
    patch = ["--- a/f", "+++ b/f"]
    for removed, start, count in hunks:
        patch.append(f"@@ -1,{removed} +{start}{f',{count}' * (count != 1)} @@ def f():")
        patch += [f"-{line}" for line in filler[:removed]] + [f"+{line}" for line in filler[:count]]
    expected = {start + n for _, start, count in hunks for n in range(count)}
    assert change.added_lines("\n".join(patch)) == {"f": expected}
