"""The words that stand in dates, in lower case."""

import re

from .spelling import without_accents

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januar februar marts april maj juni juli august september oktober november desember",
    "januari februari maret april mei juni juli agustus september oktober november desember",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
)
_WEEKDAYS = (
    "monday tuesday wednesday thursday friday saturday sunday tues thur thurs "
    "montag dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr sa so "
    "lundi mardi mercredi jeudi vendredi samedi dimanche lunes martes miércoles jueves viernes sábado domingo"
)

MONTHS = {
    name[:length]: number
    for names in (*_MONTH_NAMES, *map(without_accents, _MONTH_NAMES))
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
} | {"jän": 1, "jänner": 1, "mrz": 3, "mrt": 3, "augusti": 8}

FILLERS = frozenset(
    {name[:length] for name in _WEEKDAYS.split() for length in (3, None)} - set(MONTHS)
    | {"st", "nd", "rd", "th", "er", "of", "the", "at", "on", "de", "del", "um", "uhr", "à", "г", "fy"}
    | {"年", "月", "日", "년", "월", "일"}
)
"""Weekdays and small words, which say nothing about the date."""

BIRTH = re.compile(r"(?i)birth|(?<![a-z])(born|d\.?o\.?b)(?![a-z])|geb(urt|oor)|naissance|nacimiento|nasci")
"""In a heading, which then cannot be over dates of the future."""
