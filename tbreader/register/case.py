"""A person's films put together, and one film seen with all that bears on it."""

import dataclasses
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import cached_property

from msgspec.structs import replace

from tbreader.common.ages import age_on
from tbreader.common.codes import ReasonCode
from tbreader.common.messages import Message
from tbreader.engine.assessment import Assessment
from tbreader.films.film import Identity
from tbreader.register.answer import answer, concern_of
from tbreader.register.care import Care, LabResult, TreatmentStart
from tbreader.register.details import EPISODE, age_after, first_given, header_details, on_one_line
from tbreader.register.facts import Concern, Facts, youngest
from tbreader.register.matching import contradict
from tbreader.register.records import SYMPTOMS, Details, FilmRecord, Source, Tick
from tbreader.register.verdicts import Answer

RESULT_STAYS_GOOD = timedelta(days=30)  # an older negative result says nothing about a new film
TREATMENT_LASTS = timedelta(days=270)  # six months' treatment, and a margin
NO_DETAILS = Details()


@dataclass(frozen=True)
class Person:
    id: str
    films: tuple[FilmRecord, ...]  # oldest first; never empty
    has_match: bool = False  # someone else may be the same person, and nobody has said
    doubtful_match: bool = False  # and that someone has records that would change the answer

    @property
    def latest(self) -> FilmRecord:
        return self.films[-1]

    @property
    def details(self) -> Details:
        """As of the latest film."""
        return self.details_on(self.latest)

    @cached_property
    def care(self) -> tuple[Care, ...]:
        """Every sample, result, treatment and referral, oldest first."""
        records = dict.fromkeys(record for film in self.films for record in film.care)
        return tuple(sorted(records, key=lambda record: record.day))

    def case(self, film_id: str) -> "Case":
        """One of this person's films."""
        return Case(next(film for film in self.films if film.id == film_id), self)

    def timeline(self) -> list[tuple[date, FilmRecord | Care]]:
        """Films and care together, oldest first."""
        entries: list[FilmRecord | Care] = [*self.films, *self.care]
        return sorted(((entry.day, entry) for entry in entries), key=lambda pair: pair[0])

    def episode_of(self, film: FilmRecord) -> list[FilmRecord]:
        """The films that are current with this one, itself included."""
        day = film.day
        return [other for other, other_day in self._days if abs(other_day - day) <= EPISODE]

    def typed_on(self, film: FilmRecord) -> Details:
        """What was typed on this film, and failing that on the person's others. It has no age."""
        return first_given([film.typed, self._typed])

    def details_on(self, film: FilmRecord) -> Details:
        """What was typed outranks the headers, and this film outranks the person's others."""
        details = first_given([film.typed, self._typed, header_details(film), self._headers])
        age = self._age_on(film, details.born)
        return replace(details, age=age, age_unreadable=self._is_age_unreadable(film))

    @cached_property
    def concerns(self) -> dict[str, Concern]:
        """What each film shows, by its ID."""
        return {film.id: concern_of(film.assessment, film.reads, film.settlement) for film in self.films}

    @cached_property
    def risks(self) -> frozenset[Tick]:
        """The ticks that outlast an episode."""
        return frozenset(tick for film in self.films for tick in film.ticks - SYMPTOMS)

    @cached_property
    def _days(self) -> list[tuple[FilmRecord, date]]:
        return [(film, film.day) for film in self.films]

    @cached_property
    def _typed(self) -> Details:
        return first_given([film.typed for film in reversed(self.films)])

    @cached_property
    def _headers(self) -> Details:
        return first_given([header_details(film) for film in reversed(self.films)])

    def _age_on(self, film: FilmRecord, born: date | None) -> float | None:
        day = film.day
        ages = [film.header.age, age_on(born, day) if born and born <= day else None]
        for other, other_day in self._days:
            # With a birth date, another header's whole years would only make this age less exact.
            for age in (other.typed.age, None if born else other.header.age):
                if age is not None:
                    ages.append(age_after(age, day - other_day))
        return youngest(*ages)

    def _is_age_unreadable(self, film: FilmRecord) -> bool:
        if any(other.typed.age_unreadable for other in self.films):
            return True
        if any(other.typed.age is not None or other.typed.born for other in self.films):
            return False
        if film.header.age is not None:
            return bool(film.header.unreadable_age)
        return any(other.header.unreadable_age for other in self.films)


@dataclass(frozen=True)
class Case:
    """One film, with the person whose it is."""

    film: FilmRecord
    person: Person

    def with_film(self, film: FilmRecord) -> "Case":
        """The case as it would be if its film's record were this one. Nothing is stored."""
        films = tuple(film if other.id == film.id else other for other in self.person.films)
        return Case(film, dataclasses.replace(self.person, films=films))

    @cached_property
    def details(self) -> Details:
        """Who this is, with their age on the film's day."""
        return self.person.details_on(self.film)

    @cached_property
    def episode(self) -> list[FilmRecord]:
        """The person's films that are current with this one, itself included."""
        return self.person.episode_of(self.film)

    @cached_property
    def ticks(self) -> frozenset[Tick]:
        """The symptoms of this episode, and the risks of any time."""
        return self.person.risks.union(*(film.ticks for film in self.episode))

    @cached_property
    def identity_conflict(self) -> Message | None:
        """A warning, if what was typed is not who the film's header names."""
        header = header_details(self.film)
        typed = self.person.typed_on(self.film)
        if self.film.identity_confirmed or not contradict(typed, header):
            return None
        return ReasonCode.IDENTITY_CONFLICT(typed=on_one_line(typed), header=on_one_line(header))

    @cached_property
    def care(self) -> tuple[Care, ...]:
        """The care that bears on this film: its episode's, and an earlier one's that is not over."""
        day = self.film.day
        in_episode = {record for film in self.episode for record in film.care}
        starts = [record.day for record in self.person.care if isinstance(record, TreatmentStart)]
        finished = [start for start in starts if day - start > TREATMENT_LASTS]
        undated = self.film.header.taken is None  # its day is only when it arrived, perhaps years later

        def is_current(record: Care) -> bool:
            if undated and record in self.film.care:
                return True
            if record not in in_episode and record.day > day:
                return False
            if isinstance(record, TreatmentStart):
                return record.day not in finished
            if isinstance(record, LabResult) and record.positive:
                return not any(record.day - start <= EPISODE for start in finished)
            return day - record.day <= RESULT_STAYS_GOOD

        return tuple(filter(is_current, self.person.care))

    @cached_property
    def facts(self) -> Facts:
        """All that the register adds to the model's assessment."""
        concerns = [self.person.concerns[film.id] for film in self.episode if film.id != self.film.id]
        doubts = []
        if self.identity_conflict:
            doubts.append(self.identity_conflict)
        if self.person.doubtful_match:
            doubts.append(ReasonCode.POSSIBLE_MATCH())
        return Facts(
            age=self.details.age,
            age_unreadable=self.details.age_unreadable,
            ticks=self.ticks,
            reads=self.film.reads,
            settlement=self.film.settlement,
            care=self.care,
            other_films=max(concerns, default=Concern.NONE),
            doubts=tuple(doubts),
        )

    @cached_property
    def answer(self) -> Answer:
        """The answer, from the assessment as it was made."""
        return answer(self.film.assessment, self.facts)


def unregistered_case(
    header: Identity,
    assessment: Assessment | None,
    typed: Details = NO_DETAILS,
    ticks: frozenset[Tick] = frozenset(),
    file_name: str = "",
) -> Case:
    """A film that is in no register, seen by the same rules as one that is."""
    now = datetime.now().astimezone()
    film = FilmRecord(
        "", "", "", Source.REVIEW, now, header, file_name, assessment=assessment, typed=typed, ticks=ticks
    )
    return Case(film, Person("", (film,)))
