"""People, their films, reads and test results, and the one answer about each.

What the rest of tbreader sees, with no SQL in it:
    records, reads, care    the record types
    case, details, facts    a person's films put together
    answer, verdicts        the one pure function that gives the next step
What it calls:
    register                `Register`, whose parts are in films, people, saving_reads, follow_up and lists
    packs, backups          between laptops, and after damage
    cascade, drift          statistics
How it is kept:
    events, replay          the history, and a film's record played from it
    journal, indexing       adding to the history, and the tables that lists read
    store, database         the data folder, transactions and failures
"""
