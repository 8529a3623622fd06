BEGIN TRANSACTION;
CREATE TABLE reads
    (id INTEGER PRIMARY KEY, film TEXT, reader TEXT, time TEXT, model TEXT, read TEXT);
INSERT INTO "reads" VALUES(1,'k','reader','2027-01-02T10:00:00+00:00','2e31d1072bff','{"reader": "reader", "time": "2027-01-02T10:00:00+00:00", "model": "2e31d1072bff", "label": "tb", "blind": true, "note": "note", "confirmed": [], "rejected": [], "missed": [[[1.0, 2.0], [3.0, 4.0], [5.0, 1.0]]]}');
CREATE TABLE results
    (film TEXT, profile TEXT, model TEXT, summary TEXT, PRIMARY KEY (film, profile));
INSERT INTO "results" VALUES('k','a2b27f1fa41d','2e31d1072bff','{"identity": {"name": "N", "patient_id": "7", "sex": "F", "born": "1980-01-02", "taken": "2026-03-04", "age": 46}, "score": 55.5, "flagged": true, "doubted": false, "reason": ""}');
CREATE TABLE shown (film TEXT PRIMARY KEY);
INSERT INTO "shown" VALUES('k');
CREATE TABLE typed (film TEXT PRIMARY KEY, name TEXT, age REAL);
INSERT INTO "typed" VALUES('k','Typed',9.0);
CREATE INDEX reads_of_film ON reads (film, reader);
COMMIT;
PRAGMA user_version = 1;
