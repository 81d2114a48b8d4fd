-- Projects and access

CREATE TABLE projects (
  id               serial PRIMARY KEY,
  slug             text NOT NULL,
  name             text NOT NULL,
  parent_id        integer REFERENCES projects ON DELETE SET NULL ON UPDATE CASCADE,
  purpose          text,
  settings_version integer NOT NULL DEFAULT 0,
  created_at       timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX projects_slug_key ON projects (slug);
CREATE UNIQUE INDEX projects_parent_id_purpose_key ON projects (parent_id, purpose);

CREATE TABLE users (
  id             text PRIMARY KEY,
  name           text NOT NULL,
  email          text,
  email_verified boolean NOT NULL DEFAULT false,
  image          text,
  created_at     timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at     timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX users_email_key ON users (email);

CREATE TABLE memberships (
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  role       text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  PRIMARY KEY (user_id, project_id)
);
CREATE INDEX memberships_project_id_user_id_idx ON memberships (project_id, user_id);

CREATE TABLE keys (
  id           text COLLATE "C" PRIMARY KEY,
  project_id   integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  name         text NOT NULL,
  role         text NOT NULL,
  agent        text,
  token_hash   text NOT NULL,
  created_at   timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  created_by   text NOT NULL DEFAULT '',
  last_used_at timestamptz(3),
  revoked_at   timestamptz(3)
);
CREATE UNIQUE INDEX keys_token_hash_key ON keys (token_hash);
CREATE INDEX keys_project_id_created_at_id_idx ON keys (project_id, created_at, id);

CREATE TABLE sessions (
  id         text PRIMARY KEY,
  token_hash text NOT NULL,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  project_id integer,
  issued_by  text,
  ip_address text,
  user_agent text,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  expires_at timestamptz(3) NOT NULL
);
CREATE UNIQUE INDEX sessions_token_hash_key ON sessions (token_hash);
CREATE INDEX sessions_user_id_idx ON sessions (user_id);

CREATE TABLE accounts (
  id                       text PRIMARY KEY,
  user_id                  text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  provider_id              text NOT NULL,
  account_id               text NOT NULL,
  password                 text,
  scope                    text,
  access_token             text,
  refresh_token            text,
  id_token                 text,
  access_token_expires_at  timestamptz(3),
  refresh_token_expires_at timestamptz(3),
  created_at               timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at               timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
CREATE UNIQUE INDEX accounts_provider_id_account_id_key ON accounts (provider_id, account_id);
CREATE INDEX accounts_user_id_idx ON accounts (user_id);

CREATE TABLE verifications (
  id         text PRIMARY KEY,
  identifier text NOT NULL,
  value      text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX verifications_identifier_idx ON verifications (identifier);

CREATE TABLE sign_in_links (
  token_hash text PRIMARY KEY,
  user_id    text NOT NULL REFERENCES users ON DELETE RESTRICT ON UPDATE CASCADE,
  project_id integer,
  issued_by  text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE invitations (
  id         text COLLATE "C" PRIMARY KEY,
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  email      text COLLATE "C" NOT NULL,
  role       text NOT NULL,
  token_hash text NOT NULL,
  issued_by  text NOT NULL,
  inviter    text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE UNIQUE INDEX invitations_token_hash_key ON invitations (token_hash);
CREATE UNIQUE INDEX invitations_project_id_email_key ON invitations (project_id, email);

CREATE TABLE sign_in_attempts (
  bucket    text PRIMARY KEY,
  count     integer NOT NULL,
  resets_at timestamptz(3) NOT NULL
);

CREATE TABLE secrets (
  name  text PRIMARY KEY,
  value text NOT NULL
);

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
-- Finds what stood before an entry of the administration log.
CREATE INDEX settings_project_id_kind_name_version_idx ON settings (project_id, kind, name, version);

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
  -- A decision quotes agents, so its leaf holds a salted hash of it. A first decision shares its event's salt.
  salt       bytea DEFAULT uuid_send(gen_random_uuid()),
  PRIMARY KEY (project_id, task, event_id, seq)
);
CREATE UNIQUE INDEX later_decisions_project_id_task_seq_key ON later_decisions (project_id, task, seq);

-- An event leaves `events` only by moving here.

CREATE TABLE withdrawn_events (
  LIKE events,
  withdrawn_seq integer NOT NULL,
  withdrawn_at  timestamptz(3) NOT NULL,
  PRIMARY KEY (project_id, task, seq)
);
CREATE UNIQUE INDEX withdrawn_events_project_id_task_withdrawn_seq_key ON withdrawn_events (project_id, task, withdrawn_seq);

-- One order over all of a project's log, given after the fact so that no write waits for it.

CREATE TABLE project_logs (
  size             bigint NOT NULL DEFAULT 0,
  tasks            bigint NOT NULL DEFAULT 0,
  events           bigint NOT NULL DEFAULT 0,
  project_id       integer PRIMARY KEY,
  settings_version integer NOT NULL DEFAULT 0
);

CREATE TABLE segments (
  start      bigint NOT NULL,
  project_id integer NOT NULL,
  first_seq  integer NOT NULL,
  count      integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  PRIMARY KEY (project_id, start)
);
CREATE INDEX segments_project_id_task_first_seq_idx ON segments (project_id, task, first_seq);

CREATE TABLE followers (
  position   bigint NOT NULL DEFAULT 0,
  project_id integer NOT NULL,
  name       text NOT NULL,
  PRIMARY KEY (project_id, name)
);

-- Derived from the log. Tables that are updated leave room in each page, so that an update can stay in it.

CREATE TABLE tasks (
  number           bigserial,
  created_at       timestamptz(3) NOT NULL,
  received_at      timestamptz(3) NOT NULL,
  active_at        timestamptz(3) NOT NULL,
  project_id       integer NOT NULL,
  version          integer NOT NULL,
  head             integer NOT NULL,
  backlog          integer NOT NULL,
  events           integer NOT NULL,
  messages         integer NOT NULL,
  plan_changes     integer NOT NULL,
  flagged          integer NOT NULL,
  queued           integer NOT NULL,
  sequenced_head   integer NOT NULL DEFAULT 0,
  sequenced_events integer NOT NULL DEFAULT 0,
  unsequenced      boolean NOT NULL DEFAULT true,
  id               text COLLATE "C" NOT NULL,
  mode             text NOT NULL,
  goal             text,
  planner          text,
  members          jsonb NOT NULL,
  agents           jsonb NOT NULL,
  PRIMARY KEY (project_id, id)
) WITH (fillfactor = 80);
CREATE INDEX tasks_project_id_number_idx ON tasks (project_id, number);
CREATE INDEX tasks_project_id_active_at_number_idx ON tasks (project_id, active_at, number);
CREATE INDEX tasks_project_id_flagged_number_idx ON tasks (project_id, flagged, number);
CREATE INDEX tasks_queued_idx ON tasks (project_id, number) WHERE queued > 0;
CREATE INDEX tasks_backlog_idx ON tasks (project_id, id) WHERE backlog > 0;
CREATE INDEX tasks_unsequenced_idx ON tasks (project_id, number) WHERE unsequenced;

CREATE TABLE facts (
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  key        text COLLATE "C" NOT NULL,
  value      text NOT NULL,
  PRIMARY KEY (project_id, task, key)
) WITH (fillfactor = 90);

CREATE TABLE requests (
  since      timestamptz(3) NOT NULL,
  queued_at  timestamptz(3),
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  id         text COLLATE "C" NOT NULL,
  mode       text NOT NULL,
  state      text COLLATE "C" NOT NULL,
  peer       text COLLATE "C" NOT NULL,
  fact       text NOT NULL,
  PRIMARY KEY (project_id, task, id)
) WITH (fillfactor = 90);
CREATE INDEX requests_project_id_id_idx ON requests (project_id, id);
CREATE INDEX requests_project_id_state_since_id_idx ON requests (project_id, state, since, id);
CREATE INDEX requests_queue_idx ON requests (project_id, mode, queued_at, id) WHERE queued_at IS NOT NULL;
CREATE INDEX requests_queue_by_peer_idx ON requests (project_id, mode, peer, queued_at, id) WHERE queued_at IS NOT NULL;

CREATE TABLE plan_changes (
  project_id integer NOT NULL,
  seq        integer NOT NULL,
  place      bigint NOT NULL,
  at         timestamptz(3) NOT NULL,
  task       text COLLATE "C" NOT NULL,
  by         text NOT NULL,
  steps      text,
  PRIMARY KEY (project_id, task, place, seq)
);

-- Spans belong to a trace, since their task is known only once the span that names it has come.

CREATE TABLE span_chunks (
  received_at timestamptz(3) NOT NULL,
  project_id  integer NOT NULL,
  number      integer NOT NULL,
  spans       integer NOT NULL,
  trace       text COLLATE "C" NOT NULL,
  span_ids    text NOT NULL,
  body        bytea,
  PRIMARY KEY (project_id, trace, number)
);

CREATE TABLE traces (
  start        bigint NOT NULL DEFAULT 0,
  bytes        bigint NOT NULL,
  project_id   integer NOT NULL,
  chunks       integer NOT NULL,
  spans        integer NOT NULL,
  backlog      integer NOT NULL,
  erased       boolean NOT NULL DEFAULT false,
  id           text COLLATE "C" NOT NULL,
  task         text COLLATE "C",
  sent_by      text NOT NULL,
  "cast"       text NOT NULL,
  carried      text,
  event_ids    text NOT NULL DEFAULT '[]',
  former_tasks text[] DEFAULT '{}',
  PRIMARY KEY (project_id, id)
);
CREATE INDEX traces_project_id_task_start_id_idx ON traces (project_id, task, start, id) WHERE task IS NOT NULL;
CREATE INDEX traces_backlog_idx ON traces (project_id, id) WHERE backlog > 0;

-- For a prepared statement, whose plan would go on scanning the whole table if it was made while that was small.
CREATE FUNCTION stored_traces(project integer, ids text[]) RETURNS SETOF text
LANGUAGE sql STABLE SET enable_seqscan = off AS $$
  SELECT id FROM unnest(ids) AS wanted, LATERAL (SELECT id FROM traces WHERE project_id = project AND id = wanted LIMIT 1) AS stored
$$;

CREATE TABLE span_counts (
  spans      bigint NOT NULL,
  project_id integer NOT NULL,
  shard      integer NOT NULL,
  PRIMARY KEY (project_id, shard)
);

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

-- The cross-task index. All but `saved_views` is derived from the project's log. Times are milliseconds since 1970.

CREATE TABLE index_classes (
  id          bigserial PRIMARY KEY,
  count       bigint NOT NULL,
  last_at     bigint NOT NULL,
  project_id  integer NOT NULL,
  kind        text COLLATE "C" NOT NULL,
  agent       text COLLATE "C" NOT NULL,
  counterpart text COLLATE "C" NOT NULL,
  facets      jsonb NOT NULL
) WITH (fillfactor = 70);
CREATE UNIQUE INDEX index_classes_key ON index_classes (project_id, kind, agent, counterpart, facets);

CREATE TABLE index_rows (
  ordinal    bigint NOT NULL,
  class_id   bigint NOT NULL,
  at         bigint NOT NULL,
  project_id integer NOT NULL,
  PRIMARY KEY (project_id, ordinal)
);
CREATE INDEX index_rows_class_id_at_ordinal_idx ON index_rows (class_id, at, ordinal);

CREATE TABLE index_rollups (
  class_id bigint NOT NULL,
  bucket   bigint NOT NULL,
  grain    integer NOT NULL,
  count    integer NOT NULL,
  PRIMARY KEY (class_id, grain, bucket)
) WITH (fillfactor = 90);

CREATE TABLE task_sizes (
  number     bigint NOT NULL,
  project_id integer NOT NULL,
  events     integer NOT NULL,
  PRIMARY KEY (project_id, number)
);
CREATE INDEX task_sizes_project_id_events_number_idx ON task_sizes (project_id, events, number);

CREATE TABLE search_runs (
  id         bigserial,
  low        bigint NOT NULL,
  high       bigint NOT NULL,
  project_id integer NOT NULL,
  shard      integer NOT NULL,
  bytes      integer NOT NULL,
  PRIMARY KEY (project_id, shard, id)
);

CREATE TABLE search_pages (
  run_id   bigint NOT NULL,
  position bigint NOT NULL,
  term     integer NOT NULL,
  postings bytea NOT NULL,
  PRIMARY KEY (run_id, term, position)
);

CREATE TABLE saved_views (
  created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  list       text NOT NULL,
  name       text NOT NULL,
  query      text NOT NULL,
  saved_by   text NOT NULL,
  PRIMARY KEY (project_id, list, name)
);

-- The Merkle tree over each project's log, and what vouches for it.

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
  erasure       integer,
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

-- Erasures, legal holds and retention.

CREATE TABLE erasures (
  erased_at  timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  id         integer NOT NULL,
  head       integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  event      text,
  actor      text NOT NULL,
  reason     text NOT NULL,
  counts     jsonb NOT NULL,
  PRIMARY KEY (project_id, id)
);
CREATE INDEX erasures_project_id_task_id_idx ON erasures (project_id, task, id);

CREATE TABLE baselines (
  project_id integer NOT NULL,
  part       integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  body       text NOT NULL,
  PRIMARY KEY (project_id, task, part)
);

CREATE TABLE holds (
  placed_at  timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  task       text COLLATE "C" NOT NULL,
  actor      text NOT NULL,
  reason     text NOT NULL,
  PRIMARY KEY (project_id, task)
);

CREATE TABLE retention (
  swept_at   timestamptz(3),
  project_id integer PRIMARY KEY,
  days       integer NOT NULL,
  cursor     text
);

-- Results of the adversarial test

CREATE TABLE redteam_runs (
  id         serial PRIMARY KEY,
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  summary    text NOT NULL,
  details    text NOT NULL
);
CREATE INDEX redteam_runs_project_id_id_idx ON redteam_runs (project_id, id);

-- LZ4 is several times quicker than the default compression, in the builds that have it.
DO $$
BEGIN
  ALTER TABLE events ALTER body SET COMPRESSION lz4, ALTER decision SET COMPRESSION lz4;
  ALTER TABLE withdrawn_events ALTER body SET COMPRESSION lz4, ALTER decision SET COMPRESSION lz4;
  ALTER TABLE later_decisions ALTER decision SET COMPRESSION lz4;
  ALTER TABLE plan_changes ALTER steps SET COMPRESSION lz4;
  ALTER TABLE facts ALTER value SET COMPRESSION lz4;
  ALTER TABLE span_chunks ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
END
$$;

-- The log is append-only, but for a withdrawal or an erasure that is itself on the record.

CREATE FUNCTION refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;

CREATE FUNCTION refuse_unless_withdrawn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM withdrawn_events WHERE (project_id, task, seq) = (OLD.project_id, OLD.task, OLD.seq) AND hash = OLD.hash;
  IF NOT FOUND THEN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
  END IF;
  RETURN OLD;
END
$$;

-- A row of the log changes only by losing its salt and its content, in the transaction that put that on the record.
CREATE FUNCTION refuse_unless_erased() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM erased_entries
  WHERE (project_id, task, seq) = (OLD.project_id, OLD.task, OLD.seq) AND xmin = pg_current_xact_id()::xid;
  IF NOT FOUND OR NEW.salt IS NOT NULL THEN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
  END IF;
  RETURN NEW;
END
$$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON settings EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON segments EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE TRUNCATE OR UPDATE OF
  project_id, task, seq, id, type, place, received_at, settings_version, sent_by, via_agent_key, hash
  ON events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR UPDATE OF
  project_id, task, seq, event_id, decided_at
  ON later_decisions EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR UPDATE OF
  project_id, task, seq, id, type, place, received_at, settings_version, sent_by, via_agent_key, hash,
  withdrawn_seq, withdrawn_at
  ON withdrawn_events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER only_erased BEFORE UPDATE ON events FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased();
CREATE TRIGGER only_erased BEFORE UPDATE ON later_decisions FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased();
CREATE TRIGGER only_erased BEFORE UPDATE ON withdrawn_events FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased();
CREATE TRIGGER only_withdrawn BEFORE DELETE ON events FOR EACH ROW EXECUTE FUNCTION refuse_unless_withdrawn();
