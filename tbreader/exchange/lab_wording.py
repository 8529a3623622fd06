# ruff: noqa: RUF001
"""A lab's own words for a TB test's result, in English, French, Spanish, Portuguese and Russian.

Every word must be a known one, and the words must agree. Anything else is left for a person to read.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from tbreader.common.text import folded


class Said(Enum):
    POSITIVE = auto()
    TRACE = auto()  # positive, as WHO counts it
    NEGATIVE = auto()
    INVALID = auto()
    AWAITED = auto()
    NOTHING = auto()  # blank, or not tested


class Wording(NamedTuple):
    tb: Said
    resistance: Said = Said.NOTHING  # to rifampicin: POSITIVE is resistant

    @property
    def is_positive(self) -> bool | None:
        """None where there is no valid result."""
        return {Said.POSITIVE: True, Said.TRACE: True, Said.NEGATIVE: False}.get(self.tb)


# Patterns for whole words, as `folded` leaves them. The first that matches counts.
_WORDS = {
    "unclear": r"\+ ?/ ?-|(?:not|pas|sans|sin|sem|without|не|без)$",  # in doubt, or cut short
    "nothing": r"n/?a|#n/a|nan|null|\?|unknown|untested|not (?:tested|done|applicable|available)|inconnue?"
    r"|non (?:fait|teste|realise)e?|desconocido|desconhecido|n(?:o|ao) realizad[oa]|неизвестно"
    r"|not received|(?:no|sin|sem|pas de) (?:sample|specimen|sputum|(?:gene ?)?xpert)"
    r"|не (?:проводил|исследова)\w+",
    "awaited": r"pending|awaited|awaiting|waiting|in progress|en (?:attente|cours|proceso)|pendi?ente"
    r"|aguardando|em andamento|ожида\w+|в работе",
    "invalid": r"(?:error|erreur|erro|ошибка)(?: ?\d{4})?|invalid\w*|indetermin\w+|inconclus\w+|contamin\w+"
    r"|(?:no|sin|sem|pas de|aucun) result\w*|not? valid[oa]?|non valide|failed|qns"
    r"|(?:(?:sample|specimen) )?(?:rejected|insufficient|leaked)(?: (?:sample|specimen))?"
    r"|недеиствит\w+|невалид\w+|неопредел\w+|нет результата|брак",
    "trace": r"traces?|trazas?|tracos?|vestigios?|следы|следов\w+",
    "positive": r"positi(?:ve|f|vo|va)|pos|[123]? ?\++(?:ve)?|yes|true|oui|vrai|si|sim|verdade?i?r[oa]|да"
    r"|истина|полож\w*|abnormal|scanty(?: \(?[1-9](?: afb)?(?: ?/ ?100 fields)?)?",
    "negative": r"negati(?:ve|f|vo|va)|neg|(?<!\w)-ve|(?:(?<=tb)|(?<=rif))-(?=$|[/,;])|false|faux|falso|ложь"
    r"|отр(?:иц\w*)?|normal|absente?|ausente|(?:un|in)detec\w+|отсутств\w+|не(?:обнаруж|выявл)\w+",
    "no": r"not?|non|nao|pas|sans|sin|sem|aucune?|without|не|нет|без",
    "detected": r"detec(?:ted|table|tee?s?|tad[oa]s?|tavel|ta|to)|seen|found|presente?|isolated|growth"
    r"|обнаруж\w+|выявл\w+",
    "amount": r"very|high|medium|low|tres|eleve|haut|moyen|faible|bas|mu(?:y|ito)|alt[oa]|medi[oa]"
    r"|bai?[jx][oa]|очень|высок\w+|средн\w+|низк\w+",
    "filler": r"mtb ?[/-] ?rif|(?:gene ?)?xpert|ultra|result\w*|complex[eo]?|complejo|dna|adn|днк"
    r"|for|to|of|and|with|is|was|a|la|de|en|se|et|y|e|avec|con|com|para|к|и|с",
    "tb": r"mtbc?|tbc?|m\.? ?tb|(?:m\.? ?|mycobacterium )?tuberculos(?:is|e)|afb|baar|bk|мбт|мтб|тб|кум",
    "resistant": r"resist(?:ant|ante|ente)|rr|устоичив(?:а|ы|ые|ыи)?|резистент(?:ен|н[аы]|ные|ныи)",
    "sensitive": r"sensitive|susceptible|sensible|sensivel|чувствит\w+",
    "rifampicin": r"rif(?:ampi\w+)?|риф(?:ампицин\w*)?|resist(?:ance|encia)|устоичивост\w+|резистентност\w+",
}
_WORD = re.compile(
    "|".join(rf"(?P<{kind}>(?:{pattern})(?!\w))" for kind, pattern in _WORDS.items())
    + r"|(?P<stop>[;,/|.()\[\]]|(?<= )-(?= ))|(?P<other>\w+|[^\s:-])"
)
_ON_RIFAMPICIN = {"rifampicin", "resistant", "sensitive"}
_ALONE = {
    "invalid": Said.INVALID,
    "awaited": Said.AWAITED,
    "nothing": Said.NOTHING,
}
_BINARY = re.compile(r"([01])(?:[.,]0+)?")
# The codes of WHO's laboratory register for Xpert, and yes.
_CODES = {
    "": Wording(Said.NOTHING),
    "y": Wording(Said.POSITIVE),
    "t": Wording(Said.POSITIVE),
    "rr": Wording(Said.POSITIVE, Said.POSITIVE),
    "ti": Wording(Said.POSITIVE, Said.INVALID),
    "tt": Wording(Said.TRACE),
    "n": Wording(Said.NEGATIVE),
    "i": Wording(Said.INVALID),
}


@lru_cache(maxsize=1024)
def read_result(text: str) -> Wording | None:
    """What a result's cell says, such as `MTB not detected; RIF resistance not detected`. None if unclear."""
    plain = folded(text.replace("_", " "))
    if plain in _CODES:
        return _CODES[plain]
    if binary := _BINARY.fullmatch(plain):
        return Wording(Said.POSITIVE if binary[1] == "1" else Said.NEGATIVE)
    on_tb, on_rifampicin = _by_subject(_clauses(plain))
    tb = _said(on_tb)
    resistance = _said(on_rifampicin) if on_rifampicin else Said.NOTHING
    if tb is None or resistance is None:
        return None
    wording = Wording(tb, resistance)
    return None if resistance == Said.POSITIVE and not wording.is_positive else wording


def read_resistance(text: str) -> Said | None:
    """What a cell in a column for rifampicin resistance says. None if unclear."""
    plain = folded(text)
    short = {"": Said.NOTHING, "-": Said.NOTHING, "r": Said.POSITIVE, "s": Said.NEGATIVE, "i": Said.INVALID}
    if plain in short:
        return short[plain]
    return _said([kind for clause in _clauses(plain) for kind in clause])


def _clauses(plain: str) -> list[list[str]]:
    """The kinds of the words, split at punctuation."""
    clauses: list[list[str]] = [[]]
    for word in _WORD.finditer(plain):
        if word.lastgroup == "stop":
            clauses.append([])
        elif word.lastgroup != "filler":
            clauses[-1].append(str(word.lastgroup))
    return [clause for clause in clauses if clause]


def _by_subject(clauses: list[list[str]]) -> tuple[list[str], list[str]]:
    """The words on TB, and the words on rifampicin."""
    on_tb: list[str] = []
    on_rifampicin: list[str] = []
    subject = on_tb
    for clause in clauses:
        if on_tb and "tb" not in clause and _ON_RIFAMPICIN.intersection(clause):
            subject = on_rifampicin  # its verb may come first, as in "no se detecta resistencia"
        for kind in clause:
            named = on_tb if kind == "tb" else on_rifampicin if kind in _ON_RIFAMPICIN else subject
            if named is not subject and subject[-1:] == ["no"]:
                named.append(subject.pop())  # "MTB detected no RIF resistance"
            subject = named
            subject.append(kind)
    return on_tb, on_rifampicin


def _said(words: list[str]) -> Said | None:
    kinds = set(words) - {"tb", "rifampicin"}
    if "no" in kinds:
        return Said.NEGATIVE if _is_denial(words) else None
    if "trace" in kinds:
        return Said.TRACE if kinds <= {"trace", "detected", "positive"} else None
    for kind, said in _ALONE.items():
        if kinds == {kind}:
            return said
    if kinds <= {"positive", "detected", "amount", "resistant"}:
        return Said.POSITIVE if kinds - {"amount"} else None
    return Said.NEGATIVE if kinds in ({"negative"}, {"sensitive"}) else None


def _is_denial(words: list[str]) -> bool:
    """As in `not detected`, `no resistance` or `negative (not detected)`, but not `not negative`."""
    meant = [kind for kind in words if kind not in ("tb", "rifampicin")]
    denial = [kind for kind in meant if kind not in ("negative", "sensitive")]
    if denial == ["no"]:
        return meant == denial
    return denial in (["no", "detected"], ["no", "resistant"])
