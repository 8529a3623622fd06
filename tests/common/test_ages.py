from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tbreader.common.ages import ADULT_YEARS, OLDEST_YEARS, UnreadableAge, parse_age

DAY = date(2025, 6, 1)
AGES = {
    34: [
        "34",
        " 34 ",
        "034Y",
        "34 years old",
        "34 y/o",
        "34yrs.",
        "age 34",
        "Age: 34",
        "34 ans",
        "34 años",
        "٣٤",
    ],
    2.5: ["2.5", "2,5", "2,5 ans", "2 1/2", "2½", "2y6m", "2 6/12", "2 years, 6 months", "2 ans et demi"],
    1.5: [
        "1,5",
        "18 mois",
        "018M",
        "18 meses",
        "18 мес.",
        "1 año y 6 meses",
        "1 ano e 6 meses",
        "1 год 6 месяцев",
    ],
    0.5: ["6/12", "6 / 12", "6 mo", "0.5", ".5", "1/2"],
    0.115: [
        "6/52",
        "006W",
        "6 semaines",
        "6 semanas",
        "6 недель",
        "42 days",
        "42 jours",
        "42 días",
        "42 дня",
    ],
    0.014: ["5/7", "5 дней", "5 dias"],
    9: ["9 YRS", "9 лет", "9 anos de idade", "2015", "born 2015", "2015 г.р.", "né en 2015", "05/2015"],  # noqa: RUF001
    15: ["2010-06-01", "20100601", "01.06.2010", "2010-06-01 00:00:00", "1 June 2010", "1 juin 2010"],
    14: ["2010", "2010.0", "2010-06-02", "07/05/2010", "05/07/2010", "2-Jun-2010", "June 2, 2010"],
    90: ["90+", ">90"],
    0: ["0", "2025"],
}
UNREADABLE = [
    "child", "adult", "?", "-4", "4 5", "12-18", "<15", "1e1", "nan", "inf", "121", "999Y", "6/13", "1.500",
    "2026", "1850", "00000000", "31/31/2010", "01/06/10", "2025-06-02", "6 months 2 years", "45 F",
]  # fmt: skip


@pytest.mark.parametrize(("text", "years"), [(text, years) for years in AGES for text in AGES[years]])
def test_ages_as_people_write_them(text, years):
    assert parse_age(text, DAY) == pytest.approx(years, abs=0.001)


@pytest.mark.parametrize("text", UNREADABLE)
def test_what_is_not_an_age_is_an_error_that_quotes_it(text):
    with pytest.raises(UnreadableAge) as error:
        parse_age(text, DAY)
    assert text in str(error.value)


def test_blank_is_no_age():
    assert parse_age("  ") is None


@given(st.text("0123456789 ./,-+ymwdansoi", max_size=12) | st.text(max_size=8))
def test_any_text_gives_a_possible_age_or_an_error(text):
    try:
        years = parse_age(text, DAY)
    except UnreadableAge:
        return
    assert not text.strip() or 0 <= years <= OLDEST_YEARS


@given(st.dates(date(2010, 6, 2), DAY), st.sampled_from(["%Y", "%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y"]))
def test_no_way_of_writing_a_childs_birth_makes_an_adult(born, form):
    assert parse_age(born.strftime(form), DAY) < ADULT_YEARS
