"""How often a small table is decoded right: `python -m benchmarks.decoding`."""

import random
from collections.abc import Iterator

from data import read_table

from .common import print_table

# Each language has its usual encoding, column names, and values of a text column. Many have no accent.
LANGUAGES = {
    "German": (
        "cp1252",
        "Größe Länge Höhe Stück Umsatz_€ Fläche_m² Gewicht Preis Temperatur_°C Gebühr",
        "München Köln Berlin Düsseldorf Nürnberg Gießen Bonn Müller",
    ),
    "French": (
        "cp1252",
        "durée âge coût quantité prix poids année dépenses numéro température",
        "Orléans Besançon Paris Nîmes Lyon Hélène François Zoë",
    ),
    "Spanish": (
        "cp1252",
        "año tamaño población área precio peso duración número edad región",
        "Málaga Córdoba Madrid León Logroño Cádiz Sevilla Muñoz",
    ),
    "Portuguese": (
        "cp1252",
        "preço população área duração peso média salário idade mês avaliação",
        "Brasília Belém Recife Goiânia Maceió João Porto Conceição",
    ),
    "Italian": (
        "cp1252",
        "età quantità densità prezzo peso velocità unità altezza costo_€ attività",
        "Forlì Cantù Roma Milano Cefalù Niccolò Torino Nardò",
    ),
    "Nordic": (
        "cp1252",
        "størrelse år længde højde vægt pris beløb ålder mängd försäljning",
        "Århus Tromsø Malmö Göteborg Oslo Bodø Växjö Bergen",
    ),
    "Polish": (
        "cp1250",
        "długość wysokość ilość wartość cena waga wiek sprzedaż ludność dochód",
        "Łódź Kraków Gdańsk Poznań Warszawa Wrocław Toruń Lublin",
    ),
    "Czech": (
        "cp1250",
        "délka výška počet věk cena příjem množství tržby hmotnost průměr",
        "Plzeň Příbram Třebíč Praha Brno Děčín Zlín Dvořák",
    ),
    "Hungarian": (
        "cp1250",
        "ár súly magasság idő mennyiség bevétel életkor hőmérséklet terület költség",
        "Győr Pécs Szeged Gödöllő Budapest Kecskemét Eger Hódmezővásárhely",
    ),
    "Russian": (
        "cp1251",
        "длина масса цена возраст доход площадь рост вес сумма количество",
        "Москва Казань Самара Омск Пермь Иванов Тула Уфа",
    ),
    "Greek": (
        "cp1253",
        "ύψος βάρος τιμή ηλικία μήκος έσοδα ποσότητα έκταση έτος κόστος",
        "Αθήνα Πάτρα Λάρισα Βόλος Χανιά Ρόδος Καβάλα Σέρρες",
    ),
    "Turkish": (
        "cp1254",
        "ağırlık yaş uzunluk fiyat satış gelir sıcaklık nüfus yükseklik ücret",
        "İstanbul İzmir Ankara Muğla Eskişehir Bursa Çorum Aydın",
    ),
    "Chinese": (
        "gbk",
        "身高 体重 年龄 收入 价格 数量 面积 销售额 温度 成绩",
        "北京 上海 广州 深圳 成都 张伟 杭州 武汉",
    ),
    "Traditional Chinese": (
        "cp950",
        "身高 體重 年齡 收入 價格 數量 面積 銷售額 溫度 成績",
        "臺北 高雄 臺中 新竹 花蓮 陳怡君 桃園 嘉義",
    ),
    "Japanese": (
        "cp932",
        "身長 体重 年齢 売上 価格 数量 面積 スコア 気温 売り上げ",
        "東京 大阪 さいたま つくば 名古屋 佐藤 札幌 福岡",
    ),
    "Korean": (
        "cp949",
        "키 몸무게 나이 소득 가격 수량 면적 매출 온도 점수",
        "서울 부산 대구 인천 광주 김민준 대전 울산",
    ),
}
TABLES = 60


def tables(language: str) -> Iterator[str]:
    """Two to five columns of numbers. Half of the tables have a column of words too."""
    _, names, words = LANGUAGES[language]
    draw, made = random.Random(1), 0
    while made < TABLES:
        header, worded = draw.sample(names.split(), draw.randint(2, 5)), made % 2
        rows = [
            [draw.choice(words.split()) if worded else f"A{row}"]
            + [f"{draw.uniform(0, 200):.1f}".replace(".", ",") for _ in header]
            for row in range(draw.choice([5, 20, 200]))
        ]
        text = "".join(";".join(row) + "\r\n" for row in [["ID", *header], *rows])
        if not text.isascii():
            made += 1
            yield text


def is_read_right(text: str, encoding: str) -> bool:
    content = text.encode(encoding)
    return content.decode(read_table(content, "table.csv").options.encoding or "", "replace") == text


if __name__ == "__main__":
    print_table(
        ("", "Encoding", f"Right, of {TABLES}", "As UTF-8"),
        [
            (
                name,
                usual,
                *(sum(is_read_right(text, way) for text in tables(name)) for way in (usual, "utf-8")),
            )
            for name, (usual, _, _) in LANGUAGES.items()
        ],
    )
