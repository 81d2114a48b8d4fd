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
