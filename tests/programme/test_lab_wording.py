# ruff: noqa: RUF001
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.exchange.lab_dates import DateOrder, read_date
from tbreader.exchange.lab_wording import Said, read_resistance, read_result

POSITIVE, TRACE, NEGATIVE, INVALID, AWAITED, NOTHING = Said
WORDINGS = {
    (POSITIVE, NOTHING): "MTB DETECTED|MTB Detected Very Low|MTB détecté|Positif|detectado|Detectável"
    "|МБТ обнаружены|положительный|2+|+++|+ve|1|1,0|TRUE|Xpert MTB/RIF: detected|AFB seen|MTB+|Positive (1+)"
    "|Scanty 3|Scanty (5 AFB/100 fields)",
    (
        NEGATIVE,
        NOTHING,
    ): "MTB not detected|MTB NOT DETECTED.|No MTB detected|not_detected"
    "|MTB non détecté|Négatif|MTB no detectado|No se detecta MTB|Não detectado|ДНК МБТ не обнаружена|отр."
    "|No AFB seen|-ve|0|N|undetected"
    "|Negative (not detected)|MTB - not detected|pas de BAAR|MTB-",
    (NEGATIVE, NEGATIVE): "MTB not detected; RIF resistance not detected",
    (
        POSITIVE,
        NEGATIVE,
    ): "MTB DETECTED HIGH; Rif Resistance NOT DETECTED|MTB detected RIF resistance not detected"
    "|MTB detected, no RIF resistance|MTB detected no rifampicin resistance detected"
    "|MTB detected / Rif sensitive|MTB+/RIF-"
    "|MTB détecté, résistance à la rifampicine non détectée"
    "|MTB detectado, no se detecta resistencia a rifampicina"
    "|RIF resistance not detected; MTB detected|МБТ обнаружены, устойчивость к рифампицину не обнаружена",
    (POSITIVE, POSITIVE): "MTB detected; RIF resistance detected|RR|MTB detectado, resistente à rifampicina",
    (TRACE, NOTHING): "trace|MTB Trace DETECTED|traces|trazas|Traços|следы",
    (TRACE, INVALID): "MTB trace detected; RIF resistance indeterminate",
    (INVALID, NOTHING): "INVALID|Error 5007|no result|invalide|inválido|ошибка|недействительный|not valid"
    "|Specimen rejected|insufficient sample|QNS",
    (AWAITED, NOTHING): "pending|en attente|pendiente",
    (NOTHING, NOTHING): "|n/a|not tested|Not done|no sample|No Xpert|not received",
}


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, meaning) for meaning, texts in WORDINGS.items() for text in texts.split("|")]
)
def test_a_labs_words_are_understood(text, meaning):
    assert read_result(text) == meaning


@pytest.mark.parametrize(
    "text",
    [
        *("maybe", "MTB", "-", "2", "ND", "not negative", "pos/neg", "+/-", "negative?", "HIV negative"),
        *(
            "RIF resistance not detected",
            "MTB not detected; RIF resistance detected",
            "detected, not detected",
        ),
        *("NTM detected", "negative, repeat", "no trace", "not", "MTB detected, no"),
    ],
)
def test_unclear_words_are_never_a_result(text):
    assert read_result(text) is None


@given(st.sampled_from(WORDINGS[NEGATIVE, NOTHING].split("|")), st.text("qxzj", min_size=2, max_size=5))
def test_an_unknown_word_never_leaves_a_result_negative(text, word):
    assert read_result(f"{text} {word}") is None


def test_a_column_for_resistance():
    cells = ["Detected", "not detected", "Sensible", "R", "indeterminate", "", "perhaps"]
    assert list(map(read_resistance, cells)) == [
        POSITIVE,
        NEGATIVE,
        NEGATIVE,
        POSITIVE,
        INVALID,
        NOTHING,
        None,
    ]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "2024-05-07",
            "2024/5/7 14:30",
            "2024-05-07T09:00:00",
            "20240507",
            "45419",
            "7 May 2024",
            "07-May-24",
        ),
        *("May 7th, 2024", "7 mai 2024", "7 de mayo de 2024", "7 мая 2024 г.", "7 de maio de 2024"),
    ],
)
def test_dates_that_need_no_order(text):
    assert read_date(text) == dict.fromkeys(DateOrder, date(2024, 5, 7))


@given(st.dates(date(2000, 1, 1), date(2060, 1, 1)), st.sampled_from("/.-"), st.sampled_from("yY"))
def test_a_date_reads_back_in_its_own_order(day, mark, year):
    assert read_date(day.strftime(f"%d{mark}%m{mark}%{year}"))[DateOrder.DAY_FIRST] == day
    assert read_date(day.strftime(f"%m{mark}%d{mark}%{year}"))[DateOrder.MONTH_FIRST] == day


@given(st.text("0123456789/-. may:²", max_size=14))
def test_any_text_is_a_date_or_not(text):
    assert all(day.year >= 2000 or text.strip()[0] == "3" for day in read_date(text).values())
