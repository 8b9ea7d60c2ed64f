import io
import tarfile

import pytest

from tests.support.planted_bug import ISSUE, SESSION

PACKED = ".gran-maestro/archive/DBG-001.tar.gz"


def contents(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


@pytest.fixture
def finished(ws, seats):
    seats.release("go")
    ws.mst("debug", ISSUE)
    return (ws.root / SESSION).parent


def test_only_old_runs_that_are_over_are_packed(ws, finished):
    ws.mst("debug", ISSUE, "--lead")
    assert ws.mst("archive", "--json").json["archived"] == []
    assert "Would archive 1 run" in ws.mst("archive", "--older-than", "0", "--dry-run").out
    assert finished.exists()

    result = ws.mst("archive", "--older-than", "0", "--json").json

    assert (result["archived"], result["kept"]) == (["DBG-001"], {"DBG-002": "it is not over"})
    assert [run["id"] for run in ws.mst("status", "--json").json["runs"]] == ["DBG-002"]


def test_an_archived_run_frees_no_id_and_comes_back_whole(ws, finished):
    before = contents(finished)
    ws.mst("archive", "--older-than", "0")
    (finished.parent / "counter.json").unlink()

    assert ws.mst("counter", "next", "--type", "dbg").out == "DBG-002\n"
    assert "archive --restore DBG-001" in ws.mst("show", "DBG-001", code=2).err
    ws.mst("archive", "--restore", "dbg-1")
    assert contents(finished) == before
    assert "is not archived" in ws.mst("archive", "--restore", "DBG-001", code=2).err


@pytest.mark.parametrize("name", ["DBG-001/../../../../escaped", "/tmp/escaped", "REQ-001/a"])
def test_an_archive_cannot_unpack_outside_its_run(ws, name):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo(name))
    ws.write(PACKED, packed.getvalue())

    assert "cannot unpack" in ws.mst("archive", "--restore", "DBG-001", code=2).err
    assert not list(ws.root.parent.rglob("escaped"))
    assert (ws.root / PACKED).exists()
