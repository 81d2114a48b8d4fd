-- What arrived, what was refused, and the reports of imports. None of it is part of the log.

CREATE TABLE arrivals (
  project_id integer NOT NULL,
  minutes    integer NOT NULL,
  start      timestamptz(3) NOT NULL,
  channel    text NOT NULL,
  sender     text COLLATE "C" NOT NULL,
  source     text COLLATE "C" NOT NULL,
  stored     bigint NOT NULL,
  duplicates bigint NOT NULL,
  refused    bigint NOT NULL,
  last_at    timestamptz(3) NOT NULL,
  PRIMARY KEY (project_id, minutes, start, channel, sender, source)
);

CREATE TABLE input_faults (
  project_id integer NOT NULL,
  id         text COLLATE "C" NOT NULL,
  channel    text NOT NULL,
  sender     text NOT NULL,
  source     text NOT NULL,
  place      text NOT NULL,
  reason     text NOT NULL,
  count      bigint NOT NULL,
  first_at   timestamptz(3) NOT NULL,
  last_at    timestamptz(3) NOT NULL,
  PRIMARY KEY (project_id, id)
);

CREATE TABLE imports (
  project_id integer NOT NULL,
  id         text COLLATE "C" NOT NULL,
  sender_id  text NOT NULL,
  sender     text NOT NULL,
  started_at timestamptz(3) NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  report     text NOT NULL,
  PRIMARY KEY (project_id, id)
);
CREATE INDEX imports_project_id_started_at_id_idx ON imports (project_id, started_at, id);
