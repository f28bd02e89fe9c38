"""`read_table` on encodings, workbooks and the size limit."""

import gzip
from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from saved_tables import CLEAN, TABLE, assert_reads_as, make_table, read

from lrlib.data import read_table, source


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "cp1252"])
def test_an_accent_far_down_a_large_file(encoding):
    content = "\ufeff" * (encoding == "utf-16-be") + "town,y\n" + "Lyon,0\nNice,1\n" * 30_000
    X, _ = read((content + "Besançon,1\nOrléans,0\n").encode(encoding), "y")
    assert X["town"].tolist()[-3:] == ["Nice", "Besançon", "Orléans"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((unit, "cp1252") for unit in ("°F", "°C or °F", "(µg/m³)", "kg/cm³", "m²", "¼ or ¾")),
        ("(µg/m³) at 20 °C", "utf-8"),
        ("był młody", "cp1250"),
        ("São João", "cp1252"),
        ("是", "gbk"),
        ("王喆与陳堃", "gbk"),
        ("−", "utf-8"),
    ],
)
def test_a_few_characters_are_enough_to_tell_the_encoding(text, encoding):
    assert list(read(f"a {text},y\n1,0\n2,1\n".encode(encoding), "y")[0]) == [
        f"a {text}".replace("−", "-")
    ]


def test_the_size_limit_holds_for_plain_and_gzipped_files(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_bytes(CLEAN.encode())
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert_reads_as(read_table(tmp_path / "a.csv.gz", -1), TABLE)
    monkeypatch.setattr(source, "MAX_BYTES", len(CLEAN) - 10)
    for name in ("a.csv", "a.csv.gz"):
        with pytest.raises(ValueError, match="over the limit"):
            read_table(tmp_path / name, -1)


@pytest.mark.parametrize(
    ("encoding", "towns"),
    [
        ("cp1251", ("Москва", "Казань", "Омск")),
        ("shift_jis", ("東京", "大阪", "さいたま")),
        ("big5", ("台北", "高雄", "新竹", "花蓮")),
        ("euc_kr", ("서울", "부산", "대구")),
        ("cp1250", ("Łódź", "Kraków", "Gdańsk")),
    ],
)
def test_national_encodings(encoding, towns):
    table = make_table(towns=towns)
    assert_reads_as(read(table.to_csv(index=False).encode(encoding)), table)


@pytest.mark.parametrize("rows", [4, 40, 4000])
@pytest.mark.parametrize(
    ("encoding", "levels"),
    [
        *(("gbk", levels.split()) for levels in ("男 女", "是 否", "高 中 低", "合格 不合格")),
        ("shift_jis", ["はい", "いいえ"]),
        ("shift_jis", ["フランス", "ドイツ", "イタリア"]),
        ("big5", ["台北", "高雄"]),
        ("euc_kr", ["남자", "여자"]),
        ("cp1251", ["да", "нет"]),
    ],
)
def test_a_few_levels_repeated_among_numbers(encoding, levels, rows):
    table = make_table(rows, levels)
    assert_reads_as(read(table.to_csv(index=False).encode(encoding)), table)


@pytest.mark.parametrize("encoding", ["cp1251", "gbk"])
def test_the_first_word_beyond_ascii_may_come_late(encoding):
    word = {"cp1251": "Москва", "gbk": "北京"}[encoding]
    content = "town,y\n" + "Lyon,0\nNice,1\n" * 30_000 + f"{word},1\n"
    assert read(content.encode(encoding), "y")[0]["town"].iloc[-1] == word


@pytest.mark.parametrize("last", ["5,Köln,1,no", "5ö,Lyon,1,no", "Köln"])
def test_a_file_in_two_encodings_is_refused(last):
    content = make_table(9000).to_csv(index=False).encode() + last.encode("cp1252")
    with pytest.raises(ValueError, match="another encoding"):
        read(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
@pytest.mark.parametrize("evidence", range(200, 208))
def test_the_evidence_may_end_within_a_character(monkeypatch, encoding, evidence):
    monkeypatch.setattr(source, "EVIDENCE_BYTES", evidence)
    text = "市,y\n" + "北京市朝阳区,0\n上海市浦东新区,1\n" * 20
    assert list(read(text.encode(encoding), "y")[0]) == ["市"]


def test_a_stated_encoding_is_used_in_silence_or_refused(capsys):
    table = make_table(towns=("男", "女"))
    content = table.to_csv(index=False).encode("gbk")
    assert_reads_as(read(content, encoding="gbk"), table)
    assert not capsys.readouterr().out
    with pytest.raises(ValueError, match="is not ascii"):
        read(content, encoding="ascii")
    with pytest.raises(ValueError, match="is not utf-8"):
        read(content, encoding="utf-8")


def test_a_workbook_reads_like_its_text(tmp_path, capsys):
    odd = pd.DataFrame({"zip": ["02134", "10001"], "x": [1.234, None], "y": [True, False]})
    with pd.ExcelWriter(path := tmp_path / "a.xlsx") as workbook:
        TABLE.to_excel(workbook, sheet_name="sales", index=False, startrow=2, startcol=1)
        odd.assign(day=datetime(2025, 3, 17)).to_excel(workbook, sheet_name="odd", index=False)
    assert_reads_as(read_table(path, "bought"), TABLE)
    assert "['sales', 'odd']" in capsys.readouterr().out
    assert_reads_as(read_table(path, "bought", skip_lines=[4]), TABLE[1:])
    X, y = read_table(path, "y", sheet="odd", decimal=",")
    assert (X["zip"].tolist(), X["day"][0]) == (["02134", "10001"], "2025-03-17")
    np.testing.assert_array_equal(X["x"], [1.234, np.nan])
    assert y.tolist() == [True, False]
    with pytest.raises(ValueError, match="no sheet named 'even'"):
        read_table(path, "y", sheet="even")


@pytest.mark.parametrize(("name", "message"), [("a.xlsx", "not an .xlsx"), ("a.xls", "Save it as")])
def test_other_files_are_refused(name, message):
    with pytest.raises(ValueError, match=message):
        read(CLEAN, name=name)


@pytest.mark.parametrize("rows", [4, 400])
@pytest.mark.parametrize(
    ("levels", "encoding"),
    [
        (("España", "France"), "cp1252"),
        (("sí", "no"), "cp1252"),
        (("under £35", "over £35"), "cp1252"),
        (("Poznań", "Wrocław"), "cp1250"),
        (("Plzeň", "České Budějovice"), "cp1250"),
    ],
)
def test_western_and_central_european_letters_are_told_apart(levels, encoding, rows):
    text = "level,y\n" + "".join(f"{levels[row % 2]},{row % 2}\n" for row in range(rows))
    assert set(read(text.encode(encoding), "y")[0]["level"]) == set(levels)
