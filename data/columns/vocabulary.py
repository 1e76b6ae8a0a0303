"""The one vocabulary: what the words of a heading or a cell suggest. A column's values must confirm it."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

_CHANGE_OF_CASE = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


@lru_cache(maxsize=4096)
def _heading_words(name: str) -> tuple[str, ...]:
    spaced = _CHANGE_OF_CASE.sub(" ", re.sub(r" \(\d+\)$", "", unicodedata.normalize("NFC", name)))
    found = re.findall(r"[^\W_]+|#", spaced.lower()) or [name]
    return tuple(part for word in found for part in _unglued(word))


def _unglued(word: str) -> tuple[str, ...]:
    for end in _LAST_OF_TWO:
        if word.endswith(end) and word.removesuffix(end) in _FIRST_OF_TWO:
            return word.removesuffix(end), end
    return (word,)


def heading_words(name: str) -> list[str]:
    """In lower case: "CustomerID (2)" and "CUSTOMERID" give "customer" and "id". There is at least one."""
    return list(_heading_words(name))


def mentions(words: Set[str], name: str) -> bool:
    """Whether a heading has any of these words."""
    return not words.isdisjoint(heading_words(name))


def thing_named(things: Set[str], name: str) -> str | None:
    """Which of these a heading names or numbers: "customer" for "CustomerID", but not for "Customer age"."""
    glued = "".join(heading_words(name))
    bare = [glued, glued.removeprefix("id"), *(glued.removesuffix(word) for word in sorted(NAMING_WORDS))]
    return next((word for word in bare if word in things), None)


def is_called_name(name: str) -> bool:
    return mentions(NAME_WORDS, name) or heading_words(name)[-1].endswith("name")


def label_rank(name: str) -> int | None:
    """From 1 for the surest headings of known groups. "Class id" is one; "class size" is not."""
    *before, last = heading_words(name)
    word = before[-1] if before and last in NAMING_WORDS else last
    return LABEL_WORDS.index(word) + 1 if word in LABEL_WORDS else None


def place_words(name: str) -> list[str]:
    """As `heading_words`, but "lat1" and "pickuplatitude" have two."""
    return heading_words(re.sub(r"(?i)\d+|latitude|longitude", r" \g<0> ", name))


def place_name(name: str) -> tuple[str, ...]:
    """What a latitude's heading shares with its longitude's, such as "pickup"."""
    return tuple(word for word in place_words(name) if word not in LATITUDE_WORDS | LONGITUDE_WORDS)


def is_money(name: str) -> bool:
    return mentions(MONEY_WORDS, name) and not mentions(NOT_MONEY_WORDS, name)


def is_plural(word: str) -> bool:
    return bool(re.search(r"\w[^aisu]s$", word))


# Names and numbers of things.
ID_WORDS = _words("id uid uuid guid idx sku mrn ssn zip zipcode postcode 编号 序号 学号")
CODE_WORDS = _words("no nr code phone")
"""These also end the headings of measurements: "votes_no", "lines_of_code"."""
COUNTER_WORDS = _words("number num nummer index key row serial ref #")
"""These often do: "Mach number", "price index"."""
NAME_WORDS = _words("name names title surname firstname lastname username 姓名 名称")
NAMING_WORDS = ID_WORDS | CODE_WORDS | COUNTER_WORDS | {"name"}
POSTAL_WORDS = _words("postal plz fips prefix areacode naics sic")
PREPOSITIONS = _words("of on per by in to with from for")
GLUED_ID = re.compile(r"\w+code|(?!(b|k|m|gr|hybr|lip|cov|hum|sol|rap|val)id$)\w*(?<![aou])(?<!ac)id")
"""As "userid" and "storecode", but not "paid" or "lipid"."""
NO_HEADING = re.compile(r"column \d+|Unnamed: \d+|\.\.\.1|X|V1|_c0|level_0|obs", re.IGNORECASE)
"""What programs call a column of row numbers."""

PEOPLE = _words(
    "account applicant borrower buyer client customer donor employee guest household member participant "
    "patient person player respondent shopper student subject subscriber supplier user visitor"
)
PERSON_WORDS = PEOPLE | _words("cust acct email kunde kunden cliente klant 客户 用户")
PLACES = _words("country state city county region store shop branch company firm school station team")
PLACE_WORDS = PLACES | _words("entity land")
ORDER_WORDS = _words(
    "order invoice receipt basket transaction txn booking bill bestell bestellung rechnung rechnungs commande"
)
PERSON_WORDS |= _words("emailaddress loyaltycard")
REFERENCE_WORDS = _words("invoice ref flight manager supervisor reportsto")
"""Over whole numbers, these point to someone or something else."""
STATUS_WORDS = _words("status state stage result estado statut stato статус 状态")
KIND_WORDS = _words("type kind typ art tipo тип 类型")
SIDE_STATUS_WORDS = _words(
    "email mail sms message notification newsletter marketing consent insurance warranty coupon offer upsell "
    "survey review sync export print login document documentation"
)
"""Things beside an order, which can fail or be declined while it stands."""
SUCCESS_WORDS = _words("success successful succeeded")
NUMBERED_THINGS = PERSON_WORDS | ORDER_WORDS | _words("sample serial row record case phone item part ticket")

# Groups.
LABEL_WORDS = (
    *("truth", "label", "labels", "class", "classes", "species", "target", "variety", "diagnosis"),
    *("outcome", "cluster", "segment", "group", "category", "type", "标签", "类别"),
)
"""Headings of known groups, the most telling first."""
CATEGORY_WORDS = _words(
    "group category type region channel gender sex country state province county city district zone branch "
    "store shop site department dept division team brand color colour race ethnicity religion language "
    "nationality marital status occupation industry sector origin season weekday treatment condition method "
    "mode plan kind cat geschlecht kanal land gruppe typ kategorie filiale sexe canal région pays catégorie "
    "sexo región género tipo grupo categoría regione пол регион тип 性别 地区 渠道 性別 地域 类别 "
    "center centre"
)
LEADING_CATEGORY_WORDS = _words("region channel type")
"""These name a category at the start of a heading too: "Type of house"."""
TRUTH_WORDS = _words("true known actual")
TRAVEL_CLASSES = _words("first second third 1st 2nd 3rd economy eco business premium standard")
EXPORTED = re.compile(r"(membership_\d+|cluster_name|imputed|left_out_reason)( \(\d+\))?")
"""The columns that an export adds, besides "cluster"."""
REMARK_WORDS = _words("comment comments note notes remark remarks description feedback review text message")

OUTCOME_WORDS = _words(
    "churn churned attrition attrited survived exited defaulted converted fraud fraudulent readmitted died "
    "deceased"
)
POSSIBLE_OUTCOME_WORDS = _words(
    "outcome left default death dead alive survival conversion response responded retained renewed "
    "cancelled canceled lapsed dropout purchased"
)
"""An outcome only as the whole heading, over yes and no."""
FLAG_WORDS = _words("is has was did flag status event yn")

SEX_WORDS = _words("sex gender geschlecht sexe sexo género genero sesso пол 性别 性別")
SENSITIVE_WORDS = SEX_WORDS | _words(
    "race ethnicity ethnic ethn religion religious relig racial faith denomination sexual sexuality "
    "disability raza etnia"
)
SENSITIVE_QUALIFIERS = _words(
    "identity orientation group origin background code cd id category cat at birth affiliation"
)
SEX_CODES = _words("m f x u o other unknown")
MALE = _words("male man men boy männlich homme masculin masculino hombre 男")
FEMALE = _words("female woman women girl weiblich femme féminin femenino feminino mujer 女")
ETHNICITIES = _words("asian hispanic latino latina caucasian african indigenous hisp afam nonwhite minority")
SKIN_COLOURS = _words("black white")
RELIGIONS = _words(
    "christian catholic protestant muslim islam hindu jewish buddhist sikh atheist christianity hinduism "
    "baptist methodist lutheran anglican presbyterian evangelical mormon agnostic judaism buddhism"
)

# Amounts.
COUNT_WORDS = _words(
    "n num number count qty quantity total size age score rating rank grade level stars points per years "
    "months weeks days hours minutes times rooms bedrooms bathrooms kids visits orders items units cylinders "
    "children"
)
QUANTITY_WORDS = _words(
    "quantity qty units pcs pieces menge anzahl stück quantité cantidad quantidade aantal 数量"
)
PIECE_WORDS = _words("items products articles count amount sold")
COUNTING_WORDS = _words("n no num number nr of item product ordered bought purchased shipped total #")
"""A heading of only these, with one of the first, may be a quantity too."""
TOTAL_WORDS = _words(
    "amount amt revenue sales total spend spent turnover gmv donation betrag umsatz montant importe importo "
    "bedrag totaal totale gesamt belopp kwota сумма 金额 金額"
)
VALUE_WORDS = _words("value paid payment net gross dollar dollars euro euros pound pounds usd eur gbp valor")
PRICE_WORDS = _words("price cost preis einzelpreis stückpreis prix precio preço prezzo prijs 单价")
SURCHARGE_WORDS = _words("tax vat discount shipping freight fee")
MONEY_WORDS = TOTAL_WORDS | VALUE_WORDS | PRICE_WORDS | SURCHARGE_WORDS
MONEY_WORDS |= _words("salary income wage pay balance budget profit charge charges fare rent compensation")
MONEY_WORDS |= _words("money sum costs prices fees")
REFUND_WORDS = _words("refund refunds refunded")
PART_WORDS = SURCHARGE_WORDS | REFUND_WORDS | {"sub"}
"""Beside a word for money, these say that it is not all that a line is worth."""
WHOLE_LINE_WORDS = _words("line item grand final extended billed charged invoiced in of")
"""And these take nothing from it."""
INCLUDING_WORDS = _words("incl inc including inkl with excl ex excluding without before after")
SIDE_TOTAL_WORDS = _words(
    "tip gratuity commission margin profit weight kg volume distance points minutes hours duration running "
    "cumulative lifetime ytd balance"
)
"""As in "total weight" and "running total", which are a log's amount only for want of another."""
RATE_WORDS = _words("rate percent pct")
UNIT_WORDS = _words("unit each")
NOT_MONEY_WORDS = QUANTITY_WORDS | RATE_WORDS | _words("items count number orders visits days")
"""As in "total items" and "tax rate"."""
RANK_WORDS = re.compile(r"age|rank|\w+(cile|tile)")
"""Measurements that can be shared out evenly."""
SAMPLING_WEIGHT = re.compile(
    r"(.* )?(survey|sampl\w*|design|person|household|hh|respondent|case|pop\w*|raking|raked|post ?strat\w*|"
    r"panel|expansion|analysis) ?(weights?|wts?|wgts?|factor)( .*)?|"
    r"([pad]|an)weight|(fnl|final|svy|psp|pers?|hh) ?w(gh?)?t\d*|wt(int|mec)\w+"
)
WEIGHT_WORDS = _words("weight weights wt wgt wght w gewicht poids peso")
AXES = _words("x y z x1 x2 x3")

# Time.
DATE_WORDS = _words("date timestamp datetime dob birthday birthdate datum fecha data дата 日期 日付")
EVENT_WORDS = _words(
    "day month time joined created updated signup signed registered start started end ended since born birth "
    "hired opened closed last first ordered shipped due expiry expires on at ts"
)
"""A date only over numbers that are a spreadsheet's days or a Unix clock's seconds of our own times."""
PURCHASE_WORDS = ORDER_WORDS | _words("ordered created placed purchase purchased sale sales sold")
SIDE_DATE_WORDS = _words(
    "birth birthday birthdate dob signup sign joined join registered registration since ship shipped "
    "shipping delivery delivered due expiry expires updated modified cancelled canceled refunded"
)
"""A log's lines are dated by the first of these kinds of word, and by the second only for want of another."""
DAY_WORDS = _words("day tag jour día dia 日")
MONTH_WORDS = _words("month mnth monat mois mes 月")
YEAR_WORDS = _words("year yr jahr année año 年份")
TIME_WORDS = YEAR_WORDS | _words("time day week month quarter period")
ORIGIN_WORDS = _words("birth born built build model made founded joined hired release released vintage")
PERIOD_WORDS = {"quarter": 4, "qtr": 4, "day": 31, "week": 53, "period": 60, "wave": 60}
"""Each with its highest code."""
NOBODY = re.compile(
    r"(guest|walk ?in|anonymous|anon|unknown|unregistered|non ?member)( (customer|user|client))?|"
    r"(no|cash) (customer|user|client|sale|id)|"
    r"not (set|available|provided)|undefined|unspecified|missing|gast|laufkunde"
)
"""What a log has for the ID of someone who gave none."""
CLOCK_WORDS = _words("time hhmm departure arrival dep arr uhrzeit heure hora")
DURATION_WORDS = re.compile(
    r"duration|length|elapsed|spent|wait|lap|(?<!s)pace|runtime|tenure|dauer|durée|duración|"
    r"(handl(e|ing)|resolution|response|talk|hold|processing|lead|cycle|travel|idle|down|total|average|avg)"
    r"[ _.-]?time|time[ _.-]?(taken|(on|to)[ _.-]?\w)",
    re.IGNORECASE,
)
CIRCLE_HEADINGS = {
    "hour": re.compile(r"(.* )?(hour|stunde|heure|hora|(hour|time) ?of ?(the )?day)|hour of \w+|hod|hr"),
    "weekday": re.compile(r"(.* )?(week ?day|day ?of ?(the )?week|dow|wday|wochentag)( ?(num\w*|no|sort))?"),
    "month": re.compile(r"(.* )?(month|mnth|monat|mois|mes)( ?(num\w*|no|sort))?|month of \w+"),
    "compass": re.compile(r"(.* )?(direction|bearing|heading|azimuth|aspect|wind ?dir|wdir)( deg\w*)?"),
}
"""Patterns for a heading's words, joined by spaces."""
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
OTHER_WEEKDAYS = (
    "mo tu we th fr sa su",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
)
MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
COMPASS_POINTS = (
    *("N", "NNE", "NE", "ENE", "E", "ESE", "SE", "SSE"),
    *("S", "SSW", "SW", "WSW", "W", "WNW", "NW", "NNW"),
)

# Places.
LATITUDE_WORDS = _words("lat latitude breitengrad latitud 纬度")
LONGITUDE_WORDS = _words("lon lng long longitude längengrad longitud 经度")
_PARTS = r"(north|south|east|west)(ern)?|central|middle|latin|sub saharan|and|the"
_CONTINENTS = r"africa|americas?|asia|europe|oceania|pacific|caribbean|baltics"
GROUP_OF_ROWS = re.compile(
    r".*\b(world|global|total|average|all|other|income|countries|economies|members|area|union|"
    r"small states|situations|dividend|excluding|only|blend|not classified)\b.*"
    rf"|(?!south africa$)(({_PARTS}) )*({_CONTINENTS})( ({_PARTS}|{_CONTINENTS}))*"
)
"""A row's name that sounds like a total of other rows: "Euro area", "South Asia"."""

# Answers.
YES = _words("1 yes y true t ja oui si sí sim wahr vrai 是")
NO = _words("0 no n false f nein non não falsch faux 否")
TICKS = YES | _words("x ✓ ✔ ☑ ✅ * checked selected on")

# Headings that are typed as one word, such as "orderdate".
_FIRST_OF_TWO = (
    NUMBERED_THINGS | PLACES | EVENT_WORDS | ORIGIN_WORDS | _words("area plan product hire join ship")
)
_LAST_OF_TWO = _words("id no nr num number code name type date year sex gender")
