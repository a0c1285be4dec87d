-- Deleted text is overwritten, and no write-ahead log keeps a copy of it.
PRAGMA secure_delete = ON;
PRAGMA journal_mode = TRUNCATE;
PRAGMA synchronous = NORMAL;

CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY, status TEXT NOT NULL, name TEXT NOT NULL, updated REAL NOT NULL, body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS by_time ON documents (updated, id);
CREATE INDEX IF NOT EXISTS by_name ON documents (name, id);
CREATE INDEX IF NOT EXISTS by_status_and_time ON documents (status, updated, id);
CREATE INDEX IF NOT EXISTS by_status_and_name ON documents (status, name, id);

-- An item's id is its document's and its position there.
CREATE TABLE IF NOT EXISTS items (
    id TEXT PRIMARY KEY, document TEXT NOT NULL, queued INTEGER NOT NULL, rank REAL NOT NULL, body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS by_rank ON items (queued, rank, id);
CREATE INDEX IF NOT EXISTS by_document ON items (document, rank, id);

-- Of documents by status, and of queued items. Counting rows would take longer as they grow.
CREATE TABLE IF NOT EXISTS counts (name TEXT PRIMARY KEY, count INTEGER NOT NULL);
CREATE TRIGGER IF NOT EXISTS document_added AFTER INSERT ON documents BEGIN
    INSERT INTO counts VALUES (new.status, 1) ON CONFLICT (name) DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER IF NOT EXISTS document_removed AFTER DELETE ON documents BEGIN
    UPDATE counts SET count = count - 1 WHERE name = old.status;
    DELETE FROM items WHERE document = old.id;
END;
CREATE TRIGGER IF NOT EXISTS item_added AFTER INSERT ON items WHEN new.queued BEGIN
    INSERT INTO counts VALUES ('items', 1) ON CONFLICT (name) DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER IF NOT EXISTS item_removed AFTER DELETE ON items WHEN old.queued BEGIN
    UPDATE counts SET count = count - 1 WHERE name = 'items';
END;

-- The entries of the store's journal that were dealt with, and when the last pass over it began.
CREATE TABLE IF NOT EXISTS seen (entry TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS progress (one INTEGER PRIMARY KEY, caught_up REAL NOT NULL);
