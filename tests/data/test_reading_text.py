"""Delimited text as people save it gives the same numbers as a clean file."""

import csv
import inspect
import io
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from algorithms import UserError
from data import ReadOptions, prepare, read_table

CLEAN = "name,x,y\nAnn,1.5,1200\nBob,-2.25,30\nCy,0.5,1234567\nDi,4,5\n"
NUMBERS = [[1.5, 1200], [-2.25, 30], [0.5, 1234567], [4, 5]]
HEADER, BODY = CLEAN.split("\n", 1)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def read(text, **options):
    """Read, and check that the options reported give the same table again."""
    content = text.encode() if isinstance(text, str) else text
    table = read_table(content, "table.csv", ReadOptions(**options))
    again = read_table(content, "table.csv", ReadOptions(**asdict(table.options)))
    assert again.frame.equals(table.frame)
    assert again.text.equals(table.text)
    assert again.options == table.options
    assert set(table.warnings) <= set(table.notes)
    return table


def column(*cells, delimiter="\t", **options):
    return read(f"v{delimiter}w\n" + "".join(f"{cell}{delimiter}7\n" for cell in cells), **options)


def said(sentences, *words):
    return any(all(word in sentence for word in words) for sentence in sentences)


FORMS = {
    "comma": CLEAN,
    "semicolon": CLEAN.replace(",", ";"),
    "tab": CLEAN.replace(",", "\t"),
    "bar": CLEAN.replace(",", "|"),
    "space": CLEAN.replace(",", " "),
    "aligned spaces": "  " + CLEAN.replace(",", "    ").replace("\n", " \n  "),
    "tabs and spaces": "name x\ty\nAnn\t1.5 1200\nBob -2.25 30\nCy\t\t0.5\t1234567\nDi 4   5\n",
    "comma and space": CLEAN.replace(",", ", "),
    "padded": CLEAN.replace(",", "  ,  "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "quoted and padded": "".join('"' + line.replace(",", '" , "') + '"\n' for line in CLEAN.splitlines()),
    "decimal comma": GERMAN,
    "decimal comma, tab": GERMAN.replace(";", "\t"),
    "decimal comma, space": GERMAN.replace(";", " "),
    "decimal comma, quoted": 'name,x,y\nAnn,"1,5",1200\nBob,"-2,25",30\nCy,"0,5",1234567\nDi,4,5\n',
    "thousands, comma": CLEAN.replace("1200", '"1,200"').replace("1234567", '"1,234,567"'),
    "thousands, point": GERMAN.replace("1200", "1.200").replace("1234567", "1.234.567"),
    "thousands, space": GERMAN.replace("1200", "1 200").replace("1234567", "1\u202f234\u00a0567"),
    "thousands, apostrophe": CLEAN.replace("1200", "1'200").replace("1234567", "1’234’567"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled line ends": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).replace("30\n", "30\r"),
    "unicode line ends": CLEAN.replace("\n", "\u2028"),
    "no last line end": CLEAN.strip(),
    "end-of-file mark": CLEAN + "\x1a",
    "title": "Sales report\n\n" + CLEAN,
    "title with commas": "Sales, by person, 2024\n" + CLEAN,
    "padded title": "Sales report,,\n,,\n" + CLEAN,
    "title over spaces": "Sales of the year 2024\n" + CLEAN.replace(",", " "),
    "title over semicolons": "Sales, 2024\n" + GERMAN,
    "export details": "Exported,2024-01-31\nRows,4\n\n" + CLEAN,
    "group names": "Who,Sizes,Sizes\n" + CLEAN,
    "comments": "# made by a scale, model 3\n# 2024\n" + CLEAN.replace("Cy", "# second run, 2, 3\nCy"),
    "hundreds of comments": "# a remark\n" * 900 + CLEAN,
    "header as a comment": "# remark\n# " + CLEAN,
    "spaced header as a comment": "# " + CLEAN.replace(",", " "),
    "blank rows": "\n\n" + CLEAN.replace("Bob", "\n   \n,,\nBob") + "\n,,\n,,\n",
    "sep=": "sep=;\r\n" + GERMAN,
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing separators on data only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator on header only": HEADER + ",\n" + BODY,
    "thousands of trailing separators": CLEAN.replace("\n", "," * 2000 + "\n"),
    "padded names": " name , x ,\u00a0y \n" + BODY,
    "code fence": f"```csv\n{CLEAN}```\n",
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in [HEADER, ":---,---:,---", *BODY.splitlines()]
    ),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_clean_table(text):
    table = read(text)
    assert list(table.frame) == ["name", "x", "y"]
    assert table.frame["name"].tolist() == ["Ann", "Bob", "Cy", "Di"]
    assert table.frame[["x", "y"]].to_numpy().tolist() == NUMBERS
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("encoding", "detected", "word"),
    [
        ("utf-8", "utf-8", "Größe 大小 ✅"),
        ("utf-8-sig", "utf-8", "Größe"),
        ("utf-16", "utf-16-le", "Größe 大小"),
        ("utf-16-le", "utf-16-le", "大小"),
        ("utf-16-be", "utf-16-be", "Größe"),
        ("utf-32", "utf-32", "Größe"),
        *(("utf-8", "utf-8", word) for word in ("€", "µ²°±§×¶", "é", "−")),
    ],
)
def test_encodings(encoding, detected, word):
    table = read(CLEAN.replace("name", word).encode(encoding))
    assert (list(table.frame), table.options.encoding) == ([word, "x", "y"], detected)
    assert table.frame[["x", "y"]].to_numpy().tolist() == NUMBERS
    assert table.warnings == ()


@pytest.mark.parametrize(
    ("encoding", "word"),
    [
        *(("cp1252", word) for word in ("Größe", "café", "°C", "µm²", "AÇÃO", "tamaño")),
        *(("gbk", word) for word in ("身高", "x轴", "重量（克）")),
        ("cp1250", "długość"),
        ("cp1251", "фамилия"),
        ("cp1253", "ύψος"),
        ("cp1254", "ağırlık"),
        ("mac-roman", "Länge"),
        ("cp932", "売上データ"),
        ("cp949", "몸무게"),
        ("cp950", "體重"),
    ],
)
def test_a_guessed_encoding_is_flagged_and_is_right_or_one_click_away(encoding, word):
    content = CLEAN.replace("name", word).encode(encoding)
    table = read(content)
    assert table.frame[["x", "y"]].to_numpy().tolist() == NUMBERS
    assert said(table.warnings, "another encoding")
    if word not in table.frame:
        assert word in read(content, **table.remedies[table.warnings[0]][f"“{word}”"]).frame


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1252", "Stadt Größe München Köln Düsseldorf Nürnberg"),
        ("cp1252", "año tamaño Málaga Córdoba León Logroño"),
        ("cp1252", "élève coût Hélène François Zoë Benoît"),
        ("cp1250", "město průtok Příbram Třebíč Děčín Plzeň"),
        ("cp1251", "город площадь Москва Казань Самара Омск"),
        ("cp1250", "miasto długość Łódź Kraków Gdańsk Poznań"),
        ("cp1253", "πόλη έκταση Αθήνα Πάτρα Λάρισα Βόλος"),
        ("cp1254", "şehir sıcaklık İzmir Muğla Eskişehir Aydın"),
        ("cp950", "城市 面積 臺北 高雄 新竹 花蓮"),
        ("gbk", "城市 面积 北京 上海 广州 深圳"),
        ("cp932", "店舗 売り上げ さいたま つくば 名古屋 いわき"),
        ("cp949", "도시 면적 서울 부산 대구 인천"),
    ],
)
def test_a_table_of_words_gives_its_encoding_away(encoding, words):
    name, size, *towns = words.split()
    text = f"{name},{size}\n" + "".join(f"{town},{n}.5\n" for n, town in enumerate(towns * 4))
    frame = read(text.encode(encoding)).frame
    assert (list(frame), frame[name][:4].tolist()) == ([name, size], towns)


def test_plain_ascii_is_called_utf_8():
    table = read(CLEAN.encode("ascii"))
    assert table.options.encoding == "utf-8"
    assert "Read as UTF-8 text." in table.notes


@pytest.mark.parametrize("word", ["tamaño", "crème", "ação", "età", "størrelse", "Größe", "£"])
def test_one_western_word_is_read_as_windows_1252(word):
    table = read(CLEAN.replace("name", word).encode("cp1252"))
    assert (list(table.frame), table.options.encoding) == ([word, "x", "y"], "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_a_stray_byte_spoils_only_its_own_cell_of_a_marked_file(encoding):
    text = CLEAN.replace("name", "Größe").replace("Cy", "Cÿ")
    bare = encoding.replace("-sig", "") if encoding.endswith("sig") else f"{encoding}-le"
    stray = b"\xe9" if bare == "utf-8" else "\ud800".encode(bare, "surrogatepass")
    table = read(text.encode(encoding).replace("ÿ".encode(bare), stray))
    assert table.frame["Größe"].tolist() == ["Ann", "Bob", "C\ufffd", "Di"]
    assert said(table.warnings, "do not fit")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(encoding):
    table = read((CLEAN + BODY * 5000 + "Müller,1,2\n").encode(encoding))
    assert table.frame["name"].iloc[-1] == "Müller"


@pytest.mark.parametrize("content", [CLEAN, Path("table.csv"), None])
def test_content_must_be_bytes(content):
    with pytest.raises(ValueError, match="bytes of a file"):
        read_table(content, "table.csv")


def test_the_options_show_their_signature():
    assert list(inspect.signature(ReadOptions).parameters) == list(asdict(ReadOptions()))
    assert ReadOptions("utf-8", ";", sheet=None) == ReadOptions(encoding="utf-8", delimiter=";")


def test_the_wrong_encoding_is_flagged():
    assert said(
        read(CLEAN.replace("name", "фамилия").encode("cp1251"), encoding="utf-8").warnings, "do not fit"
    )


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,2\n3,4\n", [[1, 2], [3, 4]]),
        ("0,1\n2.5,3.5\n", [[0, 1], [2.5, 3.5]]),
        ("1,2,3\n4,5,6\n", [[1, 2, 3], [4, 5, 6]]),
        ("1.5 2.5", [[1.5, 2.5]]),
        ("100 200\n300 400\n", [[100, 200], [300, 400]]),
        ("100,200\n300,400\n", [[100, 200], [300, 400]]),
        ("1,5;2,5\n3,5;4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("1,5 2,5\n3,5 4,5\n", [[1.5, 2.5], [3.5, 4.5]]),
        ("1, 2\n3,4\n5 ,6\n", [[1, 2], [3, 4], [5, 6]]),
        ("1\n2\n3\n", [[1], [2], [3]]),
        ("Some title here\n1 2\n3 4\n", [[1, 2], [3, 4]]),
        ("(0.2, 0.3) (0.1, 0.4),\n(-1, 2)", [[0.2, 0.3], [0.1, 0.4], [-1, 2]]),
        ("NA,NA\n1,2\n3,4\n", [[np.nan, np.nan], [1, 2], [3, 4]]),
        (",2\n1,2\n3,4\n", [[np.nan, 2], [1, 2], [3, 4]]),
        ("oops,2\n1,2\n3,4\n", [[np.nan, 2], [1, 2], [3, 4]]),
    ],
)
def test_without_a_header_the_first_row_is_kept(text, rows):
    table = read(text)
    np.testing.assert_array_equal(table.frame.to_numpy(), rows)
    assert next(iter(table.frame)) == "column 1"
    assert table.options.header is False


def test_headerless_rows_with_text():
    assert read(BODY).frame.iloc[0].tolist() == ["Ann", 1.5, 1200]
    assert len(read("Zed,NA,NA\n" + BODY).frame) == 5


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("x,x,,X\n1,2,3,4\n5,6,7,8\n", ["x", "x (2)", "column 3", "X"]),
        ("x,x,x (2)\n1,2,3\n", ["x", "x (3)", "x (2)"]),
        (",x,y\n0,1.5,2\n1,2.5,3\n", ["column 1", "x", "y"]),
        (",x\n0,1.5\n1,2.5\n", ["column 1", "x"]),
        ("x,,,\n1,2,3,4\n5,6,7,8\n", ["x", "column 2", "column 3", "column 4"]),
        (",0,1\n0,1.5,2\n1,2.5,3\n", ["column 1", "0", "1"]),
        ("0,1,2\n" + "0.5,1.5,2.5\n" * 6, ["0", "1", "2"]),
        ("nm,400,410,420,430\n" + "A,0.1,0.2,0.3,0.4\n" * 6, ["nm", "400", "410", "420", "430"]),
        ("name,x\nAnn,tbd\nBob,2\nCy,3\n", ["name", "x"]),
        ("country,2019,2020\nPeru,1.5,2\nChad,2.5,3\n", ["country", "2019", "2020"]),
        ('"x" "y z"\n"1" 1.5 2\n"2" 2.5 3\n', ["column 1", "x", "y z"]),
        ("#,x,y\n1,1.5,2\n2,2.5,3\n", ["#", "x", "y"]),
        ("# of rooms,% let\n1,1.5\n2,2.5\n", ["# of rooms", "% let"]),
        ("x,y,note\n1,2\n3,4\n", ["x", "y", "note"]),
        ("Body mass\n3750\n3800\n", ["Body mass"]),
        (
            "Sepal length  Sepal width\n5.1           3.5\n4.9           3.0\n",
            ["Sepal length", "Sepal width"],
        ),
        ("room no,size\nRoom 101,5\nRoom 102,6\n", ["room no", "size"]),
        ('"two\nlines",y\n1,2\n3,4\n', ["two lines", "y"]),
        ("[mm],[kg]\n1,2\n3,4\n", ["[mm]", "[kg]"]),
        ("<b>x</b>,$y$\n1,2\n", ["<b>x</b>", "$y$"]),
        ("Na,K\n1,2\n3,4\n", ["Na", "K"]),
        ("name,city\nAnn,Rome\nBob,Oslo\n", ["name", "city"]),
        ("Device,Scale\nRows,3\n\nname,kg\nAnn,1\nBob,2\nCy,3\n", ["name", "kg"]),
    ],
)
def test_column_names(text, names):
    assert list(read(text).frame) == names


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("$1,234.50", 1234.5),
        ("-$5", -5),
        ("$-5", -5),
        ("($1,234.50)", -1234.5),
        ("1.234,50 €", 1234.5),
        ("R$ 3,25", 3.25),
        ("EUR 12", 12),
        ("12.5 kr.", 12.5),
        ("¥300", 300),
        ("1 234,567", 1234.567),
        ("Rs. 1,200.5", 1200.5),
        ("US$ -1 200.5", -1200.5),
        ("3,5 zł", 3.5),
        ("−1e−2", -0.01),
        ("12.5%", 12.5),
        ("-12,5 %", -12.5),
        ("−3.5", -3.5),
        ("3.5-", -3.5),
        ("+3", 3),
        (".5", 0.5),
        ("5.", 5),
        ("1.5E-3", 0.0015),
        ("1,5e+3", 1500),
        ("12,34,567.5", 1234567.5),
        ("１２．５", 12.5),
        ("0.1234567890123456789", 0.1234567890123456789),
    ],
)
def test_spellings_of_a_number(cell, value):
    table = column(cell, "2", "NA")
    np.testing.assert_array_equal(table.frame["v"], [value, 2, np.nan])
    assert table.text["v"][0].as_py() == cell
    assert table.warnings == ()


@pytest.mark.parametrize(
    "cell",
    ["", " ", "NA", "N/A", "n/a", "NaN", "null", "NULL", "None", "-", "?", ".", "#N/A", "#DIV/0!", "—"],
)
def test_spellings_of_a_missing_value(cell):
    table = column("1", cell, "3")
    np.testing.assert_array_equal(table.frame["v"], [1, np.nan, 3])
    assert table.warnings == ()


@pytest.mark.parametrize("word", ["oops", "inf", "1e999", "<5", "1.2.3", "0x1F", "1-2", "#12", "12 34"])
def test_a_stray_word_is_reported_and_keeps_the_column(word):
    table = column("1", "2", word, "4")
    np.testing.assert_array_equal(table.frame["v"], [1, 2, np.nan, 4])
    assert said(table.warnings, "“v”", f"“{word}” in row 2 (line 4)")
    assert "v" in prepare(table).columns


def test_a_stray_word_is_found_anywhere_in_a_long_column():
    table = column(*["1.5"] * 9000, "oops")
    assert table.frame["v"].sum() == 13_500
    assert said(table.warnings, "row 9,000")


def test_a_shared_unit_is_removed_and_mixed_units_are_not():
    table = column("5 kg", "6,5kg", "NA")
    np.testing.assert_array_equal(table.frame["v"], [5, 6.5, np.nan])
    assert said(table.notes, "Units were removed", "kg")
    assert column("5 kg", "600 g").frame["v"].tolist() == ["5 kg", "600 g"]


def test_a_first_row_that_may_be_either_is_flagged():
    assert said(read("0,1\n" + "0.5,1.5\n" * 6).warnings, "read as data")
    assert said(read("0,1,2\n" + "0.5,1.5,2.5\n" * 6).warnings, "read as the header")


def test_a_column_that_is_partly_numbers_says_so():
    assert said(column("1", "2", "a", "b", "c").warnings, "Read as text", "“v”")


@pytest.mark.parametrize(
    ("cell", "delimiter", "default", "other"),
    [
        ('"1,234"', ",", 1234, ","),
        ("1,234", "\t", 1234, ","),
        ("1,234", ";", 1.234, "."),
        ("1.234", ";", 1.234, ","),
    ],
)
def test_an_ambiguous_number_is_flagged_and_can_be_settled(cell, delimiter, default, other):
    table = column(cell, "5", delimiter=delimiter)
    assert table.frame["v"][0] == default
    assert said(table.warnings, "ambiguous", cell.strip('"'))
    settled = column(cell, "5", delimiter=delimiter, decimal=other)
    assert {settled.frame["v"][0], default} == {1234, 1.234}
    assert settled.warnings == ()


def test_the_rest_of_a_column_settles_an_ambiguous_number():
    assert column("1,234", "2,5").frame["v"].tolist() == [1.234, 2.5]
    assert column("1,234", "2.5").frame["v"].tolist() == [1234, 2.5]
    assert column("1,234", "0,123").warnings == ()
    assert read("x\ty\n" + "1,234\t2.5\n" * 3).warnings == ()
    assert read("x,y\n1.234,5.678\n").warnings == ()


def test_mixed_decimal_marks():
    table = column("1.5", "2,5", "3.5")
    assert table.frame["v"].tolist() == [1.5, 2.5, 3.5]
    assert said(table.warnings, "mixes", "row 1")
    by_column = read("a;b;c\n1,5;1.25;2,5\n2,5;0.5;3,5\n3,5;2.125;1,5\n")
    assert by_column.frame["b"].tolist() == [1.25, 0.5, 2.125]


def test_one_column_of_decimal_commas():
    table = read("mass\n1,5\n2,25\n")
    assert table.frame["mass"].tolist() == [1.5, 2.25]
    assert said(table.warnings, "separator")


def test_codes_stay_text_and_long_numbers_stay_exact():
    table = read("code,big,x\n007,9007199254740993,007.5\n120,2,1\n")
    assert table.frame.iloc[0].tolist() == ["007", 9007199254740993, 7.5]
    assert column("05", *map(str, range(100))).frame["v"].iloc[0] == 5


def test_ragged_rows_are_kept_and_reported():
    table = read("x,y\n1,2\n3\n4,5,6\n7,8\n9,10\n")
    assert table.frame["x"].tolist() == [1, 3, 4, 7, 9]
    assert table.frame.iloc[2, 2] == 6
    assert said(table.warnings, "fewer", "line 3")
    assert said(table.warnings, "more", "line 4")


def test_decimal_commas_that_split_cells_are_reported():
    assert said(read("x,y\n1,5,2,5\n3,5,4,5\n").warnings, "more than 2 cells")


def test_an_unclosed_quote_swallows_no_rows():
    table = read('x,note\n1,"open\n2,"a, b"\n3,c\n')
    assert table.frame.to_numpy().tolist() == [[1, '"open'], [2, "a, b"], [3, "c"]]
    assert said(table.warnings, "quotation mark")


def test_cells_that_only_resemble_comments_are_data():
    table = read("tag,x\n#1,1\n#ff0000,2\n%,3\n#N/A,\n--,5\n")
    assert len(table.frame) == 5


def test_overrides():
    assert read(CLEAN, header=False).frame.shape == (5, 3)
    assert list(read("1,2\n3,4\n", header=True).frame) == ["1", "2"]
    assert read(CLEAN, skip_rows=3).frame.iloc[0, 0] == "Cy"
    assert read("1,5\n2,5\n", delimiter=";").frame.iloc[:, 0].tolist() == [1.5, 2.5]
    with pytest.raises(ValueError, match="skipped rows"):
        read(CLEAN, skip_rows=99)


def test_notes_say_what_was_detected():
    notes = read(("Bericht\n" + GERMAN.replace("Ann", "Änn")).encode("utf-16")).notes
    for words in (
        "UTF-16",
        "semicolon",
        "decimal mark is a comma",
        "Skipped 1 row",
        "names the columns",
    ):
        assert said(notes, words)


@pytest.mark.parametrize(
    "options",
    [
        {"encoding": "rot13"},
        {"encoding": ["utf-8"]},
        {"delimiter": "ab"},
        {"decimal": ""},
        {"header": 1},
        {"skip_rows": -1},
        {"skip_rows": True},
        {"skip_rows": 10**9},
        {"sheet": 0},
        {"header_rows": 0},
        {"last_row": "7"},
        {"drop_rows": [0]},
        {"keep_rows": 3},
        {"missing_codes": [["x", -999]]},
        {"bounds": 1},
        {"rules": 5},
    ],
)
def test_options_check_themselves(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ReadOptions(**options)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n\n", "empty"),
        (b"x,y\n", "no rows"),
        (b"# only a remark\n", "No table"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n\x1a\n", "image"),
        (b"\xff\xd8\xff\xe0", "image"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "damaged"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"PK\x03\x04broken", "damaged"),
        (b"<!DOCTYPE html>\n<p>1,2</p>", "web page"),
        (bytes(500), "not text"),
        (np.random.default_rng(0).bytes(5000), "not text"),
        (b"hello", "not look like a table"),
        (b"Dear Ann,\nWe saw 3 birds today, and more.\nIt rained all day.\nYours, Bob\n", "not look like"),
        (b"It was late, and dark.\nWe left, at last.\nThe end came, too.\n", "not look like"),
        (b"We saw 3 birds\nThen we went home for tea\nBye\n", "not look like"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_a_table_gets_a_plain_message(content, cause):
    with pytest.raises(ValueError, match=cause):
        read_table(content, "upload.csv")


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_come_back_as_written(seed):
    random = np.random.default_rng(seed)
    delimiter, decimal = [",.", ";,", "\t.", "\t,", ";.", "|.", ",,"][seed % 7]
    values = random.normal(size=(random.integers(2, 30), random.integers(1, 5))) * 10.0 ** random.integers(5)
    values = values.round(2)
    words = ["plain", "a, b", "a;b", 'say "hi"', "two\nlines", "Room 101", "é", "a|b"][: 1 + seed % 8]
    rows = [["note", *(f"size {at}" for at in range(values.shape[1]))]]
    rows += [[str(random.choice(words)), *(str(v).replace(".", decimal) for v in row)] for row in values]
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    table = read(file.getvalue())
    assert table.frame.iloc[:, 1:].to_numpy().tolist() == values.tolist()
    assert [list(row.values()) for row in table.text.to_pylist()] == rows[1:]


def test_scrambled_text_gives_a_table_or_a_plain_message():
    random = np.random.default_rng(0)
    pieces = [*',,;\t |\n\n\r"#%-.()$e0[{', "1", "23", "456", "x", "NA", "1.5", "é", "---", "\n1,2\n"]
    outcomes = set()
    for _ in range(120):
        text = "".join(random.choice(pieces, random.integers(1, 25)))
        try:
            outcomes.add(bool(np.isfinite(prepare(read_table(text.encode(), "Pasted text")).X).all()))
        except ValueError as error:
            outcomes.add(type(error))
    assert outcomes == {True, UserError}


@pytest.mark.parametrize("end", ["4+", "4 or more", "4 - Very likely", "4 = best", "4 (most days)"])
def test_the_labelled_end_of_a_scale_is_its_number(end):
    cells = ["1", "2", end, end, "3", end, end]
    text = "x,y\n" + "".join(f"{cell},{at}.5\n" for at, cell in enumerate(cells))
    assert read(text).frame["x"].tolist() == [1, 2, 4, 4, 3, 4, 4]


@pytest.mark.parametrize("spelling", ["Rp {}", "${}", "{} €"])
def test_in_money_a_point_beside_whole_amounts_parts_thousands(spelling):
    cells = [spelling.format(each) for each in ("25.985", "788", "6.825", "120.000")]
    table = read_table(("who,paid\n" + "".join(f"Ann,{cell}\n" for cell in cells)).encode(), "table.csv")
    assert table.frame["paid"].tolist() == [25_985, 788, 6825, 120_000]
    assert [each.kind for each in table.notices if each.severity == "doubt"] == ["decimal mark"]


def test_a_code_for_no_answer_is_no_point_of_the_scale():
    cells = ["1", "2", "3", "4", "5 - Great", "9 - Don't know"]
    table = read("x,y\n" + "".join(f"{cell},{at}.5\n" for at, cell in enumerate(cells)))
    assert table.frame["x"].dropna().tolist() == [1, 2, 3, 4, 5]
