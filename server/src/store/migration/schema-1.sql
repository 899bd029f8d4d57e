-- A session's budget and pause. `ledger` is JSON.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    ledger TEXT NOT NULL,
    paused INTEGER NOT NULL,
    budget_in_use INTEGER NOT NULL,
    touched_at INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX sessions_prunable ON sessions (touched_at) WHERE NOT paused AND NOT budget_in_use;

-- Turns that have started and not been seen to end, with the DSH process that runs each.
CREATE TABLE running (
    session TEXT PRIMARY KEY,
    turn INTEGER NOT NULL,
    owner TEXT NOT NULL
) WITHOUT ROWID;

-- `record` is JSON and holds the whole row. The columns from `at` to `words` are copies, to filter and count by.
CREATE TABLE verdicts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    turn INTEGER NOT NULL,
    owner TEXT NOT NULL,
    mark TEXT,
    at INTEGER NOT NULL,
    route TEXT NOT NULL,
    verdict TEXT,
    -- 'waiting', 'scheduled', 'busy' or 'deferred'; NULL once nothing more can be expected of the row.
    state TEXT,
    -- 'guard' or 'user'.
    resumed_by TEXT,
    recovered INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    words TEXT NOT NULL,
    record TEXT NOT NULL,
    UNIQUE (session, turn)
);
CREATE INDEX verdicts_at ON verdicts (at);
CREATE INDEX verdicts_route ON verdicts (route);
CREATE INDEX verdicts_verdict ON verdicts (verdict) WHERE verdict IS NOT NULL;
CREATE INDEX verdicts_state ON verdicts (state) WHERE state IS NOT NULL;
CREATE INDEX verdicts_resumed_by ON verdicts (resumed_by) WHERE resumed_by IS NOT NULL;
CREATE INDEX verdicts_marked ON verdicts (id) WHERE mark IS NOT NULL;

-- The ending in the format of `eval`, for export once the user has marked its row.
CREATE TABLE samples (
    verdict_id INTEGER PRIMARY KEY REFERENCES verdicts ON DELETE CASCADE,
    sample TEXT NOT NULL
);

CREATE TABLE exchanges (
    verdict_id INTEGER PRIMARY KEY REFERENCES verdicts ON DELETE CASCADE,
    prompt TEXT NOT NULL,
    reply TEXT NOT NULL
);

-- Running sums, so that the first page costs the same however many verdicts there are. `quarter` counts quarters of
-- an hour since 1970, which fit every time zone's midnight. Quarter -1 holds a route's totals.
CREATE TABLE tallies (
    quarter INTEGER NOT NULL,
    route TEXT NOT NULL,
    rows INTEGER NOT NULL,
    checked INTEGER NOT NULL,
    stalls INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    failed INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    resumes INTEGER NOT NULL,
    auto_resumes INTEGER NOT NULL,
    recovered INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    PRIMARY KEY (quarter, route)
) WITHOUT ROWID;

-- Serves as a procedure: inserting a verdict with a sign of 1 or -1 adds it to the tallies or takes it out.
CREATE VIEW tally (sign, at, route, verdict, state, resumed_by, recovered, tokens) AS SELECT 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TRIGGER tally_insert INSTEAD OF INSERT ON tally BEGIN
    INSERT INTO tallies
    SELECT quarter, NEW.route, NEW.sign,
        NEW.sign * (NEW.verdict IS NOT NULL), NEW.sign * (NEW.verdict IS 'continue'),
        NEW.sign * (NEW.verdict IS 'finished'), NEW.sign * (NEW.verdict IS 'failed'),
        NEW.sign * (NEW.state IS 'waiting'), NEW.sign * (NEW.resumed_by IS NOT NULL),
        NEW.sign * (NEW.resumed_by IS 'guard'), NEW.sign * NEW.recovered, NEW.sign * NEW.tokens
    FROM (SELECT -1 AS quarter UNION ALL SELECT NEW.at / 900000) WHERE true
    ON CONFLICT DO UPDATE SET
        rows = rows + excluded.rows, checked = checked + excluded.checked, stalls = stalls + excluded.stalls,
        finished = finished + excluded.finished, failed = failed + excluded.failed,
        waiting = waiting + excluded.waiting, resumes = resumes + excluded.resumes,
        auto_resumes = auto_resumes + excluded.auto_resumes, recovered = recovered + excluded.recovered,
        tokens = tokens + excluded.tokens;
    DELETE FROM tallies WHERE quarter IN (-1, NEW.at / 900000) AND route = NEW.route AND rows = 0;
END;

CREATE TRIGGER verdicts_insert AFTER INSERT ON verdicts BEGIN
    INSERT INTO tally VALUES (1, NEW.at, NEW.route, NEW.verdict, NEW.state, NEW.resumed_by, NEW.recovered, NEW.tokens);
END;
CREATE TRIGGER verdicts_update AFTER UPDATE OF record ON verdicts BEGIN
    INSERT INTO tally VALUES
        (1, NEW.at, NEW.route, NEW.verdict, NEW.state, NEW.resumed_by, NEW.recovered, NEW.tokens),
        (-1, OLD.at, OLD.route, OLD.verdict, OLD.state, OLD.resumed_by, OLD.recovered, OLD.tokens);
END;
CREATE TRIGGER verdicts_delete AFTER DELETE ON verdicts BEGIN
    INSERT INTO tally VALUES (-1, OLD.at, OLD.route, OLD.verdict, OLD.state, OLD.resumed_by, OLD.recovered, OLD.tokens);
END;

-- Switches that are on: 'paused' pauses every session.
CREATE TABLE flags (name TEXT PRIMARY KEY) WITHOUT ROWID;
