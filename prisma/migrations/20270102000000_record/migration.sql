-- Projects and access

CREATE TABLE projects (
  id               serial PRIMARY KEY,
  slug             text NOT NULL,
  name             text NOT NULL,
  demo_of_id       integer REFERENCES projects ON DELETE SET NULL ON UPDATE CASCADE,
  settings_version integer NOT NULL DEFAULT 0,
  created_at       timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX projects_slug_key ON projects (slug);
CREATE UNIQUE INDEX projects_demo_of_id_key ON projects (demo_of_id);

CREATE TABLE users (
  id         text PRIMARY KEY,
  name       text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);

CREATE TABLE memberships (
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  role       text NOT NULL,
  PRIMARY KEY (user_id, project_id)
);

CREATE TABLE sessions (
  token_hash text PRIMARY KEY,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE sign_in_links (
  token_hash text PRIMARY KEY,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE keys (
  id         text COLLATE "C" PRIMARY KEY,
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  name       text NOT NULL,
  role       text NOT NULL,
  agent      text,
  token_hash text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  revoked_at timestamptz(3)
);
CREATE UNIQUE INDEX keys_token_hash_key ON keys (token_hash);
CREATE INDEX keys_project_id_id_idx ON keys (project_id, id);

-- The log. It has no foreign keys: each would cost a look-up a row, and one statement writes a task with its rows.

CREATE TABLE settings (
  project_id integer NOT NULL,
  version    integer NOT NULL,
  kind       text NOT NULL,
  name       text NOT NULL,
  value      text NOT NULL,
  actor      text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (project_id, version)
);

CREATE TABLE events (
  project_id       integer NOT NULL,
  seq              integer NOT NULL,
  place            bigint NOT NULL,
  received_at      timestamptz(3) NOT NULL,
  settings_version integer NOT NULL,
  via_agent_key    boolean NOT NULL,
  task             text COLLATE "C" NOT NULL,
  id               text COLLATE "C" NOT NULL,
  type             text NOT NULL,
  sent_by          text NOT NULL,
  hash             bytea NOT NULL,
  salt             bytea,
  decision         text,
  body             bytea,
  PRIMARY KEY (project_id, task, seq)
);
CREATE UNIQUE INDEX events_project_id_task_id_key ON events (project_id, task, id);
CREATE INDEX events_project_id_task_place_seq_idx ON events (project_id, task, place, seq);

CREATE TABLE later_decisions (
  project_id integer NOT NULL,
  seq        integer NOT NULL,
  decided_at timestamptz(3) NOT NULL,
  task       text COLLATE "C" NOT NULL,
  event_id   text COLLATE "C" NOT NULL,
  decision   text NOT NULL,
  PRIMARY KEY (project_id, task, event_id, seq)
);

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON settings EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON later_decisions EXECUTE FUNCTION refuse_rewrite();

-- Derived from the log. Tables that are updated leave room in each page, so that an update can stay in it.

CREATE TABLE tasks (
  number       bigserial,
  created_at   timestamptz(3) NOT NULL,
  received_at  timestamptz(3) NOT NULL,
  active_at    timestamptz(3) NOT NULL,
  project_id   integer NOT NULL,
  version      integer NOT NULL,
  head         integer NOT NULL,
  backlog      integer NOT NULL,
  events       integer NOT NULL,
  messages     integer NOT NULL,
  plan_changes integer NOT NULL,
  flagged      integer NOT NULL,
  queued       integer NOT NULL,
  id           text COLLATE "C" NOT NULL,
  mode         text NOT NULL,
  goal         text,
  planner      text,
  members      jsonb NOT NULL,
  agents       jsonb NOT NULL,
  PRIMARY KEY (project_id, id)
) WITH (fillfactor = 80);
CREATE INDEX tasks_project_id_number_idx ON tasks (project_id, number);
CREATE INDEX tasks_project_id_active_at_number_idx ON tasks (project_id, active_at, number);
CREATE INDEX tasks_project_id_flagged_number_idx ON tasks (project_id, flagged, number);
CREATE INDEX tasks_queued_idx ON tasks (project_id, number) WHERE queued > 0;
CREATE INDEX tasks_backlog_idx ON tasks (project_id, id) WHERE backlog > 0;

CREATE TABLE facts (
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  key        text COLLATE "C" NOT NULL,
  value      text NOT NULL,
  PRIMARY KEY (project_id, task, key)
) WITH (fillfactor = 90);

CREATE TABLE requests (
  since      timestamptz(3) NOT NULL,
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  id         text COLLATE "C" NOT NULL,
  mode       text NOT NULL,
  state      text COLLATE "C" NOT NULL,
  fact       text NOT NULL,
  PRIMARY KEY (project_id, task, id)
) WITH (fillfactor = 90);
CREATE INDEX requests_project_id_id_idx ON requests (project_id, id);
CREATE INDEX requests_project_id_state_since_id_idx ON requests (project_id, state, since, id);

CREATE TABLE plan_changes (
  project_id integer NOT NULL,
  seq        integer NOT NULL,
  place      bigint NOT NULL,
  at         timestamptz(3) NOT NULL,
  task       text COLLATE "C" NOT NULL,
  by         text NOT NULL,
  decision   text NOT NULL,
  steps      text,
  PRIMARY KEY (project_id, task, place, seq)
);
