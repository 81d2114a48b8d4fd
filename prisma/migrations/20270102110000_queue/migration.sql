-- The queue: the requests that have a `queued_at`.

ALTER TABLE requests ADD COLUMN peer text COLLATE "C" NOT NULL, ADD COLUMN queued_at timestamptz(3);
CREATE INDEX requests_queue_idx ON requests (project_id, mode, queued_at, id) WHERE queued_at IS NOT NULL;
CREATE INDEX requests_queue_by_peer_idx ON requests (project_id, mode, peer, queued_at, id) WHERE queued_at IS NOT NULL;

-- What reviewers keep beside a request. None of it is derived, so it outlives a replay of the task.

CREATE TABLE assignments (
  expires_at timestamptz(3) NOT NULL,
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  request    text COLLATE "C" NOT NULL,
  holder     text COLLATE "C" NOT NULL,
  actor      text NOT NULL,
  PRIMARY KEY (project_id, task, request)
);
CREATE INDEX assignments_project_id_expires_at_idx ON assignments (project_id, expires_at);

CREATE TABLE comments (
  number     bigserial,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  request    text COLLATE "C" NOT NULL,
  actor      text NOT NULL,
  text       text NOT NULL,
  PRIMARY KEY (project_id, task, request, number)
);
CREATE INDEX comments_project_id_number_idx ON comments (project_id, number);

CREATE TABLE evidence_files (
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  sha256     text COLLATE "C" NOT NULL,
  actor      text NOT NULL,
  name       text NOT NULL,
  body       bytea NOT NULL,
  PRIMARY KEY (project_id, task, sha256)
);

-- Alerts

CREATE TABLE alert_endpoints (
  created_at  timestamptz(3) NOT NULL,
  project_id  integer NOT NULL,
  flood_limit integer NOT NULL,
  id          text COLLATE "C" NOT NULL,
  name        text NOT NULL,
  format      text NOT NULL,
  url         text NOT NULL,
  secret      text,
  topics      jsonb NOT NULL,
  PRIMARY KEY (project_id, id)
);

CREATE TABLE alerts (
  created_at timestamptz(3) NOT NULL,
  project_id integer NOT NULL,
  dispatched boolean NOT NULL DEFAULT false,
  task       text COLLATE "C" NOT NULL,
  key        text COLLATE "C" NOT NULL,
  alert      text,
  PRIMARY KEY (project_id, task, key)
);
CREATE INDEX alerts_undispatched_idx ON alerts (project_id, created_at) WHERE NOT dispatched;

CREATE TABLE alert_deliveries (
  number     bigserial,
  created_at timestamptz(3) NOT NULL,
  due_at     timestamptz(3),
  project_id integer NOT NULL,
  tries      integer NOT NULL DEFAULT 0,
  id         text COLLATE "C" NOT NULL,
  endpoint   text COLLATE "C" NOT NULL,
  task       text COLLATE "C" NOT NULL,
  state      text NOT NULL DEFAULT 'pending',
  alert      text NOT NULL,
  attempts   jsonb NOT NULL DEFAULT '[]',
  PRIMARY KEY (project_id, id)
);
CREATE INDEX alert_deliveries_project_id_number_idx ON alert_deliveries (project_id, number);
CREATE INDEX alert_deliveries_project_id_endpoint_number_idx ON alert_deliveries (project_id, endpoint, number);
CREATE INDEX alert_deliveries_project_id_task_idx ON alert_deliveries (project_id, task);
CREATE INDEX alert_deliveries_due_idx ON alert_deliveries (project_id, endpoint, due_at, number) WHERE due_at IS NOT NULL;

CREATE TABLE alert_windows (
  ends_at    timestamptz(3) NOT NULL,
  project_id integer NOT NULL,
  alerts     integer NOT NULL,
  endpoint   text COLLATE "C" NOT NULL,
  mode       text NOT NULL,
  PRIMARY KEY (project_id, endpoint, mode)
);
