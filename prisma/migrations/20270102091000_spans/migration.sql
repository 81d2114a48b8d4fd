-- Spans belong to a trace, since their task is known only once the span that names it has come.

CREATE TABLE span_chunks (
  received_at timestamptz(3) NOT NULL,
  project_id  integer NOT NULL,
  number      integer NOT NULL,
  trace       text COLLATE "C" NOT NULL,
  span_ids    text NOT NULL,
  body        bytea,
  PRIMARY KEY (project_id, trace, number)
);
-- LZ4 is several times quicker than the default, in the builds that have it.
DO $$
BEGIN
  ALTER TABLE span_chunks ALTER body SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
END
$$;

CREATE TABLE traces (
  start      bigint NOT NULL DEFAULT 0,
  bytes      bigint NOT NULL,
  project_id integer NOT NULL,
  chunks     integer NOT NULL,
  spans      integer NOT NULL,
  backlog    integer NOT NULL,
  id         text COLLATE "C" NOT NULL,
  task       text COLLATE "C",
  sent_by    text NOT NULL,
  "cast"     text NOT NULL,
  carried    text,
  event_ids  text NOT NULL DEFAULT '[]',
  PRIMARY KEY (project_id, id)
);
CREATE INDEX traces_project_id_task_start_id_idx ON traces (project_id, task, start, id) WHERE task IS NOT NULL;
CREATE INDEX traces_backlog_idx ON traces (project_id, id) WHERE backlog > 0;

CREATE TABLE span_counts (
  spans      bigint NOT NULL,
  project_id integer NOT NULL,
  shard      integer NOT NULL,
  PRIMARY KEY (project_id, shard)
);
