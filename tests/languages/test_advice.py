"""Where a sentence tells someone what to write, writing just that must work."""

import re

import pytest

from tbreader.common.ages import parse_age
from tbreader.common.codes import LabCode
from tbreader.common.errors import InputError
from tbreader.common.language import LANGUAGES, tr, use_language
from tbreader.exchange.lab_sheet import read_lab_sheet
from tbreader.exchange.lab_wording import Said, read_result


@pytest.fixture(autouse=True, params=LANGUAGES)
def each_language(request):
    use_language(request.param)


def test_the_advised_result_words_are_understood():
    advice = LabCode.RESULT_UNCLEAR(text="?").words().split(". ")[-1]
    _write, positive, negative, trace, _or, invalid = re.findall(r"\w+", advice)
    said = [read_result(word).tb for word in (positive, negative, trace, invalid)]
    assert said == [Said.POSITIVE, Said.NEGATIVE, Said.TRACE, Said.INVALID]


def test_the_advised_headings_are_understood(tmp_path):
    sheet = tmp_path / "lab.csv"
    sheet.write_text("a,b\n1,2\n")
    with pytest.raises(InputError) as refusal:
        read_lab_sheet(sheet)
    headings = re.findall(r"['«“]\s?(.+?)\s?['»”]", str(refusal.value))
    sheet.write_text(f"{','.join(headings)}\n003,positive,2024-05-31\n", encoding="utf-8")
    (row,) = read_lab_sheet(sheet)
    assert (row.patient_id, row.result, row.date) == ("003", "positive", "2024-05-31")


def test_the_advised_age_is_understood():
    advice = tr("Write an age such as 34 or 18 months.")
    assert parse_age(re.search(r"18 \w+", advice)[0]) == pytest.approx(1.5)
