BEGIN TRANSACTION;
CREATE TABLE reads
    (id INTEGER PRIMARY KEY, film TEXT, reader TEXT, time TEXT, model TEXT, read TEXT);
INSERT INTO "reads" VALUES(1,'9809021f63a997bf191b66f3d1434975704db85e83a5b45cf841a7819bc935d6','anna','2026-03-05T09:00:00+01:00','cf468d6c7715','{"reader": "anna", "time": "2026-03-05T09:00:00+01:00", "model": "cf468d6c7715", "label": "normal", "blind": true, "note": "", "confirmed": [[[10.0, 10.0], [30.0, 10.0], [20.0, 30.0]], [[100.0, 10.0], [120.0, 10.0], [110.0, 30.0]]], "rejected": [], "missed": []}');
INSERT INTO "reads" VALUES(2,'9809021f63a997bf191b66f3d1434975704db85e83a5b45cf841a7819bc935d6','anna','2026-03-05T09:05:00+01:00','cf468d6c7715','{"reader": "anna", "time": "2026-03-05T09:05:00+01:00", "model": "cf468d6c7715", "label": "tb", "blind": false, "note": "Apex droit, \u00e0 revoir", "confirmed": [[[10.0, 10.0], [30.0, 10.0], [20.0, 30.0]]], "rejected": [[[100.0, 10.0], [120.0, 10.0], [110.0, 30.0]]], "missed": [[[200.0, 10.0], [220.0, 10.0], [210.0, 30.0]]]}');
INSERT INTO "reads" VALUES(3,'9809021f63a997bf191b66f3d1434975704db85e83a5b45cf841a7819bc935d6','boris','2026-03-06T10:00:00+01:00','cf468d6c7715','{"reader": "boris", "time": "2026-03-06T10:00:00+01:00", "model": "cf468d6c7715", "label": "other abnormality", "blind": true, "note": "Old scar", "confirmed": [], "rejected": [], "missed": []}');
INSERT INTO "reads" VALUES(4,'946f28f48b9fbf360196a9b835c8fce83b0c654bf85a5107663c8a61df02e498','anna','2026-03-07T10:00:00+01:00','cf468d6c7715','{"reader": "anna", "time": "2026-03-07T10:00:00+01:00", "model": "cf468d6c7715", "label": "tb", "blind": false, "note": "", "confirmed": [], "rejected": [], "missed": []}');
INSERT INTO "reads" VALUES(5,'946f28f48b9fbf360196a9b835c8fce83b0c654bf85a5107663c8a61df02e498','anna','2026-03-07T10:00:05+01:00','cf468d6c7715','{"reader": "anna", "time": "2026-03-07T10:00:05+01:00", "model": "cf468d6c7715", "label": null, "blind": false, "note": "", "confirmed": [], "rejected": [], "missed": []}');
CREATE TABLE results
    (film TEXT, profile TEXT, model TEXT, summary TEXT, PRIMARY KEY (film, profile));
INSERT INTO "results" VALUES('946f28f48b9fbf360196a9b835c8fce83b0c654bf85a5107663c8a61df02e498','606ff6e29413','cf468d6c7715','{"identity": {"name": "CompressedSamples, RG1", "patient_id": "9RG1", "sex": "F", "born": "1940-03-05", "taken": "2004-08-26", "age": 64}, "score": 90.4, "flagged": true, "doubted": false, "reason": ""}');
INSERT INTO "results" VALUES('6977e7dee1a7a9ff10a14f37fecf346fe415ab4e25c2663e3e6a0e8b00e3348c','606ff6e29413','cf468d6c7715','{"identity": {"name": "", "patient_id": "K-4", "sex": "", "born": null, "taken": "2026-03-04", "age": null}, "score": 3.2, "flagged": false, "doubted": false, "reason": ""}');
INSERT INTO "results" VALUES('9809021f63a997bf191b66f3d1434975704db85e83a5b45cf841a7819bc935d6','606ff6e29413','cf468d6c7715','{"identity": {"name": "Exemple, Zoe", "patient_id": "007", "sex": "F", "born": "1980-01-02", "taken": "2026-03-05", "age": 46}, "score": 11.0, "flagged": false, "doubted": false, "reason": ""}');
INSERT INTO "results" VALUES('effec2691b8e0fe596c4b634480deca3d81a498be43f7a75eeaf327b4ace90ef','606ff6e29413','cf468d6c7715','{"identity": {"name": "", "patient_id": "", "sex": "", "born": null, "taken": null, "age": null}, "score": null, "flagged": false, "doubted": false, "reason": "The file is not a DICOM, PNG, JPEG, TIFF or BMP picture. Export it as one of those."}');
INSERT INTO "results" VALUES('dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd','606ff6e29413','cf468d6c7715','{"identity": {"name": "Sample, Dov", "patient_id": "", "sex": "", "born": null, "taken": null, "age": null}, "score": 40.0, "flagged": false, "doubted": true, "reason": ""}');
CREATE TABLE shown (film TEXT PRIMARY KEY);
INSERT INTO "shown" VALUES('946f28f48b9fbf360196a9b835c8fce83b0c654bf85a5107663c8a61df02e498');
INSERT INTO "shown" VALUES('6977e7dee1a7a9ff10a14f37fecf346fe415ab4e25c2663e3e6a0e8b00e3348c');
INSERT INTO "shown" VALUES('946f28f48b9fbf360196a9b835c8fce83b0c654bf85a5107663c8a61df02e498Cavity');
CREATE TABLE typed (film TEXT PRIMARY KEY, name TEXT, age REAL);
INSERT INTO "typed" VALUES('6977e7dee1a7a9ff10a14f37fecf346fe415ab4e25c2663e3e6a0e8b00e3348c','Petit Testeur',4.0);
INSERT INTO "typed" VALUES('eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee','Only Typed',NULL);
CREATE INDEX reads_of_film ON reads (film, reader);
COMMIT;
PRAGMA user_version = 1;
