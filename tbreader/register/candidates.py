"""Queries for people who may be one and the same."""

from sqlite3 import Connection

MOST_CANDIDATES = 50  # an ID that more people share than this is a placeholder

_KEPT_APART = """EXISTS (
    SELECT 1 FROM films AS mine
    CROSS JOIN apart ON apart.film = mine.id
    CROSS JOIN films AS theirs ON theirs.id = apart.other
    WHERE mine.person = {one} AND theirs.person = {other})"""
_UNDECIDED = f"""other.id != me.id
    AND NOT {_KEPT_APART.format(one="me.id", other="other.id")}
    AND NOT {_KEPT_APART.format(one="other.id", other="me.id")}"""
# A missing key is NULL, which neither agrees nor differs.
_PARTLY_AGREE = """(other.id_key = me.id_key
    OR other.name_key = me.name_key AND (other.id_key != me.id_key AND other.born != me.born) IS NOT TRUE)"""
_NOTHING_DIFFERS = """(other.id_key != me.id_key OR other.name_key != me.name_key OR other.born != me.born)
    IS NOT TRUE"""
_CANDIDATES = f"FROM people AS me CROSS JOIN people AS other WHERE me.id = ? AND {_PARTLY_AGREE}"


def candidates_for(database: Connection, person_id: str) -> list[str]:
    """Those whose ID, name and birth date partly agree with this person's, likeliest first."""
    order = f"ORDER BY {_NOTHING_DIFFERS} DESC, other.has_match, other.arrived DESC"
    query = f"SELECT other.id {_CANDIDATES} AND {_UNDECIDED} {order} LIMIT {MOST_CANDIDATES}"
    return [other for (other,) in database.execute(query, (person_id,))]


def match_flags(database: Connection, person_id: str) -> tuple[bool, bool]:
    """Whether anyone partly agrees, and whether anyone who does not differ at all gives cause for concern."""
    if not database.execute(f"SELECT 1 {_CANDIDATES} AND {_UNDECIDED}", (person_id,)).fetchone():
        return False, False
    query = f"SELECT 1 {_CANDIDATES} AND other.concern AND {_NOTHING_DIFFERS} AND {_UNDECIDED}"
    return True, database.execute(query, (person_id,)).fetchone() is not None


def twin_of(database: Connection, person_id: str) -> str | None:
    """Another person with a film whose ID, name and birth date all agree, unless staff kept them apart."""
    query = f"""
        SELECT other.id FROM people AS me
        CROSS JOIN films AS same ON same.identity IN (SELECT identity FROM films WHERE person = me.id)
        CROSS JOIN people AS other ON other.id = same.person
        WHERE me.id = ? AND {_UNDECIDED}"""
    row = database.execute(query, (person_id,)).fetchone()
    return row[0] if row else None
