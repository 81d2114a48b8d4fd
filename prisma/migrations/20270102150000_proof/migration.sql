-- The Merkle tree over each project's log, and what vouches for it.

-- A decision quotes agents, so its leaf holds a salted hash of it. A first decision shares its event's salt.
ALTER TABLE later_decisions ADD salt bytea DEFAULT uuid_send(gen_random_uuid());

CREATE TABLE trees (
  project_id integer PRIMARY KEY,
  origin     text NOT NULL
);

CREATE TABLE tiles (
  index      bigint NOT NULL,
  project_id integer NOT NULL,
  level      integer NOT NULL,
  hashes     bytea NOT NULL,
  PRIMARY KEY (project_id, level, index)
);
-- Hashes do not compress.
ALTER TABLE tiles ALTER hashes SET STORAGE EXTERNAL;

CREATE TABLE checkpoints (
  size       bigint NOT NULL,
  signed_at  timestamptz(3) NOT NULL,
  sent_at    timestamptz(3),
  sent_size  bigint NOT NULL DEFAULT 0,
  project_id integer NOT NULL,
  key        text NOT NULL,
  note       text NOT NULL,
  PRIMARY KEY (project_id, key)
);

CREATE TABLE erased_entries (
  project_id    integer NOT NULL,
  seq           integer NOT NULL,
  erased_by     integer NOT NULL,
  task          text COLLATE "C" NOT NULL,
  decision_hash bytea,
  PRIMARY KEY (project_id, task, seq)
);

CREATE TABLE integrity_checks (
  project_id   integer PRIMARY KEY,
  requested_at timestamptz(3),
  runner       text,
  alive_at     timestamptz(3),
  progress     text,
  result       text
);
