-- `job` is JSON and holds the whole row. The columns before it are copies, to filter and sort by.
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    request_seq INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    -- 2 for a job that waits for the user, 1 for one that runs, and 0 for the rest.
    urgency INTEGER NOT NULL,
    remedies INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    tokens_after_guard INTEGER NOT NULL,
    job TEXT NOT NULL,
    UNIQUE (session, request_seq)
);
CREATE INDEX jobs_updated_at ON jobs (updated_at);
CREATE INDEX jobs_urgency ON jobs (urgency, updated_at);

-- Running sums, so that a summary costs the same however many jobs there are. A job counts in the minute in which it
-- last ran, in that hour and in that day: `length` is in milliseconds, and `slot` counts such lengths since 1970.
CREATE TABLE job_tallies (
    length INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    jobs INTEGER NOT NULL,
    remedies INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    tokens_after_guard INTEGER NOT NULL,
    PRIMARY KEY (length, slot, outcome)
) WITHOUT ROWID;
CREATE INDEX job_tallies_empty ON job_tallies (jobs) WHERE jobs = 0;

-- Serves as a procedure, like `tally`.
CREATE VIEW job_tally (sign, at, outcome, remedies, tokens, tokens_after_guard) AS SELECT 0, 0, 0, 0, 0, 0;
CREATE TRIGGER job_tally_insert INSTEAD OF INSERT ON job_tally BEGIN
    INSERT INTO job_tallies
    SELECT column1, NEW.at / column1, NEW.outcome, NEW.sign,
        NEW.sign * NEW.remedies, NEW.sign * NEW.tokens, NEW.sign * NEW.tokens_after_guard
    FROM (VALUES (60000), (3600000), (86400000)) WHERE true
    ON CONFLICT DO UPDATE SET
        jobs = jobs + excluded.jobs, remedies = remedies + excluded.remedies, tokens = tokens + excluded.tokens,
        tokens_after_guard = tokens_after_guard + excluded.tokens_after_guard;
    DELETE FROM job_tallies WHERE jobs = 0;
END;

CREATE TRIGGER jobs_insert AFTER INSERT ON jobs BEGIN
    INSERT INTO job_tally VALUES (1, NEW.updated_at, NEW.outcome, NEW.remedies, NEW.tokens, NEW.tokens_after_guard);
END;
CREATE TRIGGER jobs_update AFTER UPDATE ON jobs BEGIN
    INSERT INTO job_tally VALUES
        (1, NEW.updated_at, NEW.outcome, NEW.remedies, NEW.tokens, NEW.tokens_after_guard),
        (-1, OLD.updated_at, OLD.outcome, OLD.remedies, OLD.tokens, OLD.tokens_after_guard);
END;
CREATE TRIGGER jobs_delete AFTER DELETE ON jobs BEGIN
    INSERT INTO job_tally VALUES (-1, OLD.updated_at, OLD.outcome, OLD.remedies, OLD.tokens, OLD.tokens_after_guard);
END;

-- A row's errors, hangs and loops, as a JSON list of `[route, kind]`. A turn may have had them on several routes.
ALTER TABLE verdicts ADD COLUMN troubles TEXT;
CREATE TABLE trouble_tallies (
    route TEXT NOT NULL,
    kind TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (route, kind)
) WITHOUT ROWID;

CREATE VIEW trouble_tally (sign, troubles) AS SELECT 0, 0;
CREATE TRIGGER trouble_tally_insert INSTEAD OF INSERT ON trouble_tally WHEN NEW.troubles IS NOT NULL BEGIN
    INSERT INTO trouble_tallies SELECT value ->> 0, value ->> 1, NEW.sign FROM json_each(NEW.troubles) WHERE true
    ON CONFLICT DO UPDATE SET count = count + excluded.count;
    DELETE FROM trouble_tallies WHERE count = 0;
END;

CREATE TRIGGER troubles_insert AFTER INSERT ON verdicts BEGIN
    INSERT INTO trouble_tally VALUES (1, NEW.troubles);
END;
CREATE TRIGGER troubles_update AFTER UPDATE OF troubles ON verdicts WHEN NEW.troubles IS NOT OLD.troubles BEGIN
    INSERT INTO trouble_tally VALUES (1, NEW.troubles), (-1, OLD.troubles);
END;
CREATE TRIGGER troubles_delete AFTER DELETE ON verdicts BEGIN
    INSERT INTO trouble_tally VALUES (-1, OLD.troubles);
END;

-- The `request_seq` of the row's job. `state` can now also be 'open', for a turn that has not ended.
ALTER TABLE verdicts ADD COLUMN job INTEGER;

-- The session's latest job has used a fallback, which the host would keep for the next.
ALTER TABLE sessions ADD COLUMN has_detour INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_with_detour ON sessions (id) WHERE has_detour;
