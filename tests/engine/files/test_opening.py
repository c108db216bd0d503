import bz2
import gzip
import io
import lzma
import zipfile

import pytest

from engine.errors import InputError
from engine.files.opening import open_files, unpack


def zipped(**members):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return output.getvalue()


PACKERS = [gzip.compress, lzma.compress, bz2.compress, lambda data: zipped(inner=data)]


@pytest.mark.parametrize("pack", PACKERS)
def test_an_upload_is_unpacked_up_to_the_limit(pack):
    assert unpack(pack(b"a" * 2048), 2048) == b"a" * 2048
    with pytest.raises(InputError, match="limit of 2 kB"):
        unpack(pack(b"a" * 2049), 2048)


@pytest.mark.parametrize("pack", PACKERS)
def test_a_cut_archive_is_refused(pack):
    with pytest.raises(InputError, match="cut short"):
        unpack(pack(bytes(range(256)))[:-12], 2048)


def test_an_upload_holds_one_file():
    with pytest.raises(InputError, match="exactly one"):
        unpack(zipped(a=b"1", b=b"2"), 2048)


def test_a_folder_is_opened_by_content_with_progress(tmp_path):
    (tmp_path / "sets").mkdir()
    (tmp_path / "a.json").write_bytes(gzip.compress(b"\xef\xbb\xbfone"))
    (tmp_path / "sets/b.gz").write_bytes(zipped(c=gzip.compress(b"two"), d=b"three"))
    (tmp_path / ".hidden").write_bytes(b"four")
    steps = []
    files = [(file.name, file.head, file.read()) for file in open_files([tmp_path], lambda *step: steps.append(step))]
    assert files == [("a.json", b"one", b"one"), ("c", b"two", b"two"), ("d", b"three", b"three")]
    assert len(steps) > 2
    assert steps[-1][0] == steps[-1][1]


def test_a_missing_path_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        list(open_files([tmp_path / "nowhere"]))
