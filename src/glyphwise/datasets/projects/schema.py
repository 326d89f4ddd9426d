"""The tables of a project, as the steps that lead to them."""

APPLICATION_ID = 0x67777270  # "gwrp"

# Step n takes a project from version n to n + 1. Projects in the world have been through these:
# add a step, and never change one.
STEPS = (
    """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

    -- What was brought, kept unchanged as originals/DIGEST or models/DIGEST.gw.
    CREATE TABLE files (digest TEXT PRIMARY KEY, name TEXT NOT NULL, is_model INTEGER NOT NULL);

    CREATE TABLE pages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        file TEXT NOT NULL REFERENCES files,
        number INTEGER NOT NULL,
        width INTEGER NOT NULL,
        height INTEGER NOT NULL,
        writer TEXT,
        scale INTEGER NOT NULL,               -- The page's pixels along one pixel of a crop.
        rotation INTEGER NOT NULL DEFAULT 0,
        reader TEXT,                          -- The model that found the boxes, if any did.
        tables TEXT NOT NULL DEFAULT '[]',    -- JSON: for each, its [row, column, box, unread].
        unread TEXT NOT NULL DEFAULT '[]',    -- JSON: boxes.
        UNIQUE (file, number)
    );

    CREATE TABLE lines (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        page INTEGER NOT NULL REFERENCES pages ON DELETE CASCADE,
        position REAL NOT NULL,
        cell INTEGER,                         -- Counted through all of the page's tables.
        unread TEXT NOT NULL DEFAULT '[]',
        completeness REAL NOT NULL DEFAULT 1, -- The probability that no glyph is missing.
        transcript TEXT                       -- A person's, if it does not fit the glyphs.
    );
    CREATE INDEX lines_by_page ON lines (page);

    CREATE TABLE glyphs (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        line INTEGER REFERENCES lines ON DELETE CASCADE,  -- NULL for one that was drawn.
        x0 INTEGER NOT NULL, y0 INTEGER NOT NULL, x1 INTEGER NOT NULL, y1 INTEGER NOT NULL,
        spaced INTEGER NOT NULL DEFAULT 0,    -- There is a space to its left.
        exact INTEGER NOT NULL DEFAULT 1,     -- 0 for a line reader's rough box.
        state TEXT NOT NULL DEFAULT 'live' CHECK (state IN ('live', 'junk', 'replaced')),
        label TEXT,                           -- A person's. No model writes here.
        guess TEXT,
        confidence REAL,
        shape INTEGER,                        -- Its group, and its place in the group.
        rank INTEGER,
        touched INTEGER NOT NULL DEFAULT 0    -- A person edited it, so no new reading replaces it.
    );
    CREATE INDEX glyphs_by_line ON glyphs (line);
    CREATE INDEX glyphs_by_label ON glyphs (label) WHERE state = 'live';
    CREATE INDEX glyphs_by_doubt ON glyphs (confidence) WHERE state = 'live' AND label IS NULL;
    CREATE INDEX glyphs_by_shape ON glyphs (shape, rank) WHERE state = 'live' AND label IS NULL;

    -- Dark ink on white, turned as the page is.
    CREATE TABLE crops (
        glyph INTEGER PRIMARY KEY REFERENCES glyphs ON DELETE CASCADE,
        png BLOB NOT NULL
    );

    -- For undo. `before` is JSON: [table, id, {column: value}] for each row that was changed.
    CREATE TABLE edits (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        description TEXT NOT NULL,
        before TEXT NOT NULL
    );

    CREATE TABLE trainings (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        samples INTEGER NOT NULL,
        classes INTEGER NOT NULL,
        base TEXT,
        accuracy REAL,
        low REAL,
        high REAL,
        last_edit INTEGER NOT NULL
    );
    """,
)
