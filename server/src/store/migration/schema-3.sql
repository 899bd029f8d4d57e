-- The session has a mode or a finish line of its own, which the chat's bar shows.
ALTER TABLE sessions ADD COLUMN has_terms INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_with_terms ON sessions (touched_at) WHERE has_terms;
UPDATE sessions SET has_terms = 1 WHERE json_valid(ledger) AND ledger ->> '$.choice' IS NOT NULL;

-- Of a subagent's row: the session whose job it belongs to.
ALTER TABLE verdicts ADD COLUMN parent TEXT;
CREATE INDEX verdicts_parent ON verdicts (parent, job) WHERE parent IS NOT NULL;
