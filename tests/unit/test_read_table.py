"""A file as people save it reads like the clean one, or the error says why it cannot."""

import io
from contextlib import redirect_stdout

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_tables import BODY, CLEAN, HEAD, TABLE, assert_reads_as, make_table, read, saved

from lrlib.data import read_table

FORMS = {
    "clean": CLEAN,
    "decimal commas": saved(sep=";", decimal=","),
    "quoted decimal commas": saved(decimal=","),
    "semicolons": saved(sep=";"),
    "tabs": saved(sep="\t"),
    "tabs and decimal commas": saved(sep="\t", decimal=","),
    "aligned with spaces": TABLE.to_string(index=False),
    "all quoted": saved(quoting=1),
    "BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(sep="\t", lineterminator="\r\n").encode("utf-16"),
    "UTF-16 with no BOM": CLEAN.encode("utf-16-le"),
    "DOS end mark": CLEAN + "\x1a",
    "Windows-1252": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRLF and empty rows": CLEAN.replace("no\n", "no\n\n,,,\n").replace("\n", "\r\n"),
    "CRLF, and CR near the end": CLEAN.replace("\n", "\r\n", 30).replace("no\n", "no\r "),
    "CRLF in a fence": f"```\n{CLEAN}```\n".replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "padded": CLEAN.replace(",", " ,  "),
    "title": "Sales, by town\n\n" + CLEAN,
    "in a Markdown fence": "```csv\n" + CLEAN + "```\n",
    "in a Markdown fence, with an index": "```\n" + saved(index=True) + "```",
    "padded title": "Sales,,,\nExported,2026,,\n,,,\n" + CLEAN,
    "title with quotes": '"Sales,\nby town"\n5" nails\n\n' + CLEAN,
    "title and CR": ("Sales\n\n" + CLEAN).replace("\n", "\r"),
    "title, spaces and CRLF": ("Sales\n\n" + saved(sep=" ")).replace("\n", "\r\n"),
    "padded and CR": CLEAN.replace(",", ", ").replace("\n", "\r "),
    "padded quotes": saved(quoting=2).replace(",", ", "),
    "a late row of padding": CLEAN + " , , , \n",
    "padded empty rows": CLEAN.replace(",", ", ") + " , , , \n",
    "separator line": "sep=;\n" + saved(sep=";"),
    "empty rows": CLEAN.replace("no\n", "no\n\n,,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator in data only": HEAD + "\n" + BODY.replace("\n", ",\n"),
    "pandas index": saved(index=True),
    "pandas index twice": TABLE.reset_index(names="Unnamed: 0").to_csv(),
    "R row names": saved(index=True, index_label=False, sep=" ", quoting=2),
    "label case": CLEAN.replace("yes", "YES", 3).replace(",no", ", No ", 2),
    "accents apart": CLEAN.replace("é", "e\u0301", 2),
    "typographic minus": CLEAN.replace("-", "−"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("target", ["bought", -1])
def test_saved_forms_read_like_the_clean_file(form, target):
    result = read(FORMS[form], target)
    assert_reads_as(result, TABLE)
    assert list(result[0]) == ["age", "town", "change"]


@given(
    seed=st.integers(0, 999),
    rows=st.integers(8, 150),
    dialect=st.sampled_from(
        [(",", "."), (";", ","), (";", "."), ("\t", ","), (" ", "."), ("|", ".")]
    ),
    writing=st.sampled_from(
        [
            ("utf-8", ("a b", "87 ℃", "Вино")),
            ("utf-16", ("北京", "Köln")),
            ("gbk", ("北京", "上海", "广州")),
            ("cp1252", ("Málaga", "Köln", "São Paulo")),
        ]
    ),
    header=st.booleans(),
    title=st.sampled_from(["", "Survey results\n", "Survey of 2026\n\n"]),
)
def test_any_dialect_round_trips(seed, rows, dialect, writing, header, title):
    table = make_table(rows, writing[1], seed)
    text = table.to_csv(sep=dialect[0], decimal=dialect[1], header=header, index=False)
    assert_reads_as(read((title + text).encode(writing[0]), -1), table)


@pytest.mark.parametrize("first", ["?,Lyon,NA,no", ",Lyon,,", "1,,,", "5,Lyon,,no"])
def test_a_headerless_file_keeps_a_first_row_with_gaps(first):
    assert len(read(f"{first}\n{BODY}", -1)[0]) == len(TABLE) + 1


def test_tables_of_words_alone():
    words = TABLE[["town", "bought"]]
    for header in (True, False):
        assert_reads_as(read(words.to_csv(index=False, header=header), -1), words)


def test_a_skipped_line_may_hold_anything():
    content = f'{HEAD}\n"never closed\n{BODY}'
    assert_reads_as(read(content, skip_lines=[2]), TABLE)


def test_a_saved_index_beside_default_names_and_a_title_with_a_year():
    assert list(read(",x0,y\n0,5,1\n1,7,0\n", "y")[0]) == ["x0"]
    assert list(read("Sales in 2026\na b y\n4 2 1\n7 3 0\n", -1)[0]) == ["a", "b"]


@pytest.mark.parametrize(
    ("content", "argument", "settled", "first"),
    [
        ("a;y\n1,234;0\n17;1\n", "decimal=", {"decimal": "."}, 1234),
        ("a;y\n1,234;0\n17;1\n", "decimal=", {"decimal": ","}, 1.234),
        ("a;y\n1.234;0\n17;1\n", "decimal=", {"decimal": ","}, 1234),
        ("a\ty\n1,234\t0\n17\t1\n", "decimal=", {"decimal": "."}, 1234),
        ("0,1,2\n5,7,0\n6,3,1\n", "header=", {"header": True}, 5),
        ("0,1,2\n5,7,0\n6,3,1\n", "header=", {"header": False}, 0),
        ("0,1,label\n5,7,a\n6,3,b\n2,2,a\n", "header=", {"header": True}, 5),
    ],
)
def test_an_ambiguous_file_names_the_argument_that_settles_it(content, argument, settled, first):
    with pytest.raises(ValueError, match=argument):
        read(content, -1)
    assert read(content, -1, **settled)[0].iloc[0, 0] == first


@pytest.mark.parametrize(
    ("content", "target", "message"),
    [
        (CLEAN, "bougt", "Did you mean 'bought'"),
        (CLEAN, 4, "from 0 to 3"),
        ("", -1, "empty"),
        (HEAD, "bought", "no rows"),
        (CLEAN + "1,Lyon,2,no,extra\n", -1, "Line 42 has 5 cells"),
        (f"{HEAD}\n1,Lyon,2,no,extra\n{BODY}", -1, "Line 2 has 5 cells"),
        (CLEAN + '1,"Lyon,2,no\n', -1, "quotation mark"),
        (CLEAN + '1,"Lyon,2,no\n3,Lyon,4,no\n5,Lyon",6,no\n', -1, "quotation mark"),
        (CLEAN + CLEAN, -1, "'age', row 41"),
        (CLEAN.replace("town", "age"), -1, "Two columns are named 'age'"),
        (bytes(range(32)) * 9, -1, "not a text table"),
        ("5,0\n1,2,3,0\n4,5,7,1\n2,8,1,0\n", -1, "Line 1 has 2 cells"),
        ("Lyon,5\nNice,2,3,0\nMetz,5,7,1\nPau,8,1,0\n", -1, "Line 1 has 2 cells"),
        ("7\n1 9 3\n4 5 7\n2 8 1\n", -1, "Line 1 has 1 cells"),
        (CLEAN + "Source: the census\n", -1, r"skip_lines=\[42\]"),
        ("y\n1\n0\n", "y", "one column"),
        ("a,b,y\n7,5,2,0\n3,25,4,1\n9,5,1,1\n", "y", "one cell more"),
        ("town age y\nNew York 31 0\nNew York 40 1\nSan Jose 7 1\n", "y", "one cell more"),
        ("oops,Lyon,no\n1,Lyon,no\n2,Nice,yes\n3,Lyon,no\n", -1, "'oops'.*header=True"),
        ("2010,2020,label\n5,3,a\n6,3,b\n2,2,a\n", -1, "names or data"),
        (",".join(["1"] * 30_000), -1, "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_the_cause(content, target, message):
    with pytest.raises(ValueError, match=message):
        read(content, target)


@pytest.mark.parametrize("first", ["18 - 24", "36 months", "17 Mar 2025", "1 2 3"])
@pytest.mark.parametrize("separator", [",", ", ", ";", "\t", "|"])
@pytest.mark.parametrize("header", ["age_group,gender,renewed\n", ""])
def test_spaces_inside_cells_do_not_separate_them(first, separator, header):
    content = header + f"{first},Male,No\n{first},Female,Yes\n" * 60
    X, _ = read(content.replace(",", separator), -1)
    assert X.shape == (120, 2)
    assert set(X.iloc[:, 0]) == {first}


@given(
    row=st.integers(0, 149),
    kept=st.integers(1, 3),
    separator=st.sampled_from(",; \t"),
    quoting=st.sampled_from([0, 2]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_a_short_row_is_refused_wherever_it_is(row, kept, separator, quoting, ending):
    lines = make_table(150).to_csv(index=False, sep=separator, quoting=quoting).splitlines()
    lines[row + 1] = separator.join(lines[row + 1].split(separator)[:kept])
    with pytest.raises(ValueError, match=f"Line {row + 2} has {kept} cells"):
        read(ending.join(lines))


@pytest.mark.parametrize(
    ("header", "delimiter"), [("a b y", " "), ("a,b,y", ","), ("made by me\na b y", " ")]
)
def test_a_header_written_by_numpy(tmp_path, header, delimiter):
    cells = np.array([[1.5, 2, 0], [4, 5.5, 1], [7, 3, 1]])
    np.savetxt(tmp_path / "a.txt", cells, header=header, delimiter=delimiter)
    X, y = read_table(tmp_path / "a.txt", -1)
    assert [*X, y.name] == ["a", "b", "y"]
    np.testing.assert_array_equal(np.column_stack([X, y]), cells)


def test_a_number_sign_can_be_part_of_a_name():
    assert list(read("# of rooms,y\n3,0\n5,1\n", "y")[0]) == ["# of rooms"]
    assert list(read("# a y\n1 3 0\n2 5 1\n", "y")[0]) == ["#", "a"]


def test_a_quoted_cell_of_two_lines_may_hold_the_separator():
    X, y = read('c,x,y\n"12 High St,\nLeeds, UK",1,1\nb,2,0\n', "y")
    assert X.to_dict("list") == {"c": ["12 High St, Leeds, UK", "b"], "x": [1, 2]}
    assert y.tolist() == [1, 0]
    assert read('c,y\n"Flat 2, High St\nLeeds",1\nb,0\n', "y")[1].tolist() == [1, 0]


@pytest.mark.parametrize("last", ["Total,190,2", "GRAND TOTAL,,2", ",190,2", "Итого,190,2"])
def test_a_row_of_totals_is_no_example(last):
    content = f"shop,x,y\na,100,0\nb,50,1\na,40,1\n{last}\n"
    with pytest.raises(ValueError, match="[Ll]ine 5.*totals.*skip_lines="):
        read(content, "y")
    assert read(content, "y", skip_lines=[5])[1].tolist() == [0, 1, 1]


@given(
    seed=st.integers(0, 999),
    rows=st.integers(20, 300),
    first=st.sampled_from(["sum", "mean", "median", "min", "max", "count"]),
    rest=st.sampled_from([[], ["std"], ["var", "sem"]]),
)
def test_rows_of_statistics_are_no_examples(seed, rows, first, rest):
    table = make_table(rows, seed=seed)
    footer = table[["age", "change"]].agg([first, *rest]).round({"age": 0, "change": 2})
    footer = footer.reindex(columns=table.columns).assign(
        bought=["Eins", "Zwei", "Drei"][: len(footer)]
    )
    with pytest.raises(ValueError, match=rf"looks like a row of .*skip_lines=\[{rows + 2}\]"):
        read(table.to_csv(index=False) + footer.to_csv(index=False, header=False))


def test_an_example_may_be_average():
    above = "x,z,y\n-2,-1,fail\n-1,1,pass\n1,-1,fail\n2,1,pass\n"
    assert len(read(above + "0,0,pass\n", "y")[0]) == 5
    assert len(read(above + "1,0,Average\n", "y")[0]) == 5
    assert len(read("g,y\na,0\na,1\nb,0\nb,1\nc,1\n", "y")[0]) == 5


@pytest.mark.parametrize(
    "content", ["c,age,y\na,10,yes\nc,35,no\nc,5,no\n", "c,age,y\na,10,y\nb,35,n\na,5,y\n"]
)
def test_a_name_may_also_be_a_level(content):
    assert read(content, "y")[0]["age"].tolist() == [10, 35, 5]


def test_total_can_be_a_level():
    assert len(read("knee,x,y\nTotal,61,0\nPartial,50,1\nTotal,70,1\n", "y")[0]) == 3


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ("clean", ""),
        ("decimal commas", ""),
        ("BOM", ""),
        ("Windows-1252", "Windows-1252, which gives 'Orléans'"),
        ("title", "above line 3"),
        ("pandas index", "column 1"),
        ("label case", "'YES' as 'yes'"),
    ],
)
def test_each_guess_gets_one_line(capsys, form, said):
    read(FORMS[form])
    printed = capsys.readouterr().out
    assert said in printed
    assert printed.count("\n") == bool(said)


def test_a_guess_is_printed_on_a_console_without_its_alphabet():
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "ascii")) as console:
        read(FORMS["Windows-1252"])
    console.seek(0)
    assert r"'Orl\xe9ans'" in console.read()
