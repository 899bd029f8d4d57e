-- The session has a mode or a finish line of its own, which the chat's bar shows.
ALTER TABLE sessions ADD COLUMN has_terms INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_with_terms ON sessions (touched_at) WHERE has_terms;
UPDATE sessions SET has_terms = 1 WHERE json_valid(ledger) AND ledger ->> '$.choice' IS NOT NULL;

-- Of a subagent's row: the session whose job it belongs to.
ALTER TABLE verdicts ADD COLUMN parent TEXT;
CREATE INDEX verdicts_parent ON verdicts (parent, job) WHERE parent IS NOT NULL;

-- What the webhook has yet to hear. A row is deleted once it is delivered, no longer true or too old.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session TEXT NOT NULL,
    at INTEGER NOT NULL,
    notification TEXT NOT NULL,
    -- Of a text that takes several messages: how much has arrived.
    sent_bytes INTEGER NOT NULL DEFAULT 0,
    refusals INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX outbox_session ON outbox (session);
CREATE INDEX outbox_at ON outbox (at);
CREATE INDEX outbox_turn ON outbox (refusals, id);
