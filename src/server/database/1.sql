-- One row.
CREATE TABLE head (
    last_position BIGINT NOT NULL,
    -- The digest of the problems that submissions are judged on.
    edition TEXT NOT NULL,
    -- An Argon2 hash of the file that --accounts last gave, which may hold passwords.
    accounts_file TEXT NOT NULL
);
INSERT INTO head VALUES (0, '', '');

CREATE TABLE journal (
    position BIGINT PRIMARY KEY,
    recorded_ms BIGINT NOT NULL,
    recorded_by TEXT NOT NULL,
    -- JSON.
    entry TEXT NOT NULL
);

-- Sources, reports, statements and the problems' files, in deflated parts. Part 0 is written last.
CREATE TABLE blobs (
    digest TEXT NOT NULL,
    part BIGINT NOT NULL,
    deflated BLOB NOT NULL,
    PRIMARY KEY (digest, part)
);

CREATE TABLE passwords (
    username TEXT PRIMARY KEY,
    hash TEXT NOT NULL
);

CREATE TABLE sessions (
    token_digest TEXT PRIMARY KEY,
    username TEXT NOT NULL,
    expires_ms BIGINT NOT NULL
);
CREATE INDEX sessions_by_username ON sessions (username);

-- What has yet to be judged.
CREATE TABLE jobs (
    submission BIGINT NOT NULL,
    -- 0 for a first judgement.
    rejudge BIGINT NOT NULL,
    -- Empty in a rejudge, which waits behind all first judgements.
    team TEXT NOT NULL,
    turn BIGINT NOT NULL,
    language TEXT NOT NULL,
    -- The submission, as JSON.
    details TEXT NOT NULL,
    -- The worker that has claimed it, or empty.
    holder TEXT NOT NULL DEFAULT '',
    -- The end of that claim, or of the pause before another try.
    held_until_ms BIGINT NOT NULL DEFAULT 0,
    -- Only the result of the latest claim is taken.
    claims BIGINT NOT NULL DEFAULT 0,
    -- Tries that gave a JE, and the worker of the last.
    failures BIGINT NOT NULL DEFAULT 0,
    failed_with TEXT NOT NULL DEFAULT '',
    -- The workers whose leases ran out and who have not come back, each with a `/` after it.
    lapsed_with TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (submission, rejudge)
);
CREATE INDEX jobs_in_turn ON jobs (rejudge, turn, submission);
CREATE INDEX jobs_by_team ON jobs (team, turn);
CREATE INDEX jobs_by_holder ON jobs (holder);
CREATE INDEX jobs_lapsed ON jobs (lapsed_with) WHERE lapsed_with <> '';

-- Who judges. It is no part of the contest, so a copy leaves it out.
CREATE TABLE workers (
    name TEXT PRIMARY KEY,
    seen_ms BIGINT NOT NULL,
    -- JSON.
    profile TEXT NOT NULL
);
