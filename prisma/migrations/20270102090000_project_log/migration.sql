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
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON segments EXECUTE FUNCTION refuse_rewrite();

CREATE TABLE followers (
  position   bigint NOT NULL DEFAULT 0,
  project_id integer NOT NULL,
  name       text NOT NULL,
  PRIMARY KEY (project_id, name)
);

ALTER TABLE tasks
  ADD sequenced_head   integer NOT NULL DEFAULT 0,
  ADD sequenced_events integer NOT NULL DEFAULT 0,
  ADD unsequenced      boolean NOT NULL DEFAULT true;
CREATE INDEX tasks_unsequenced_idx ON tasks (project_id, number) WHERE unsequenced;

CREATE UNIQUE INDEX later_decisions_project_id_task_seq_key ON later_decisions (project_id, task, seq);

-- An event leaves `events` only by moving here.

CREATE TABLE withdrawn_events (
  LIKE events,
  withdrawn_seq integer NOT NULL,
  withdrawn_at  timestamptz(3) NOT NULL,
  PRIMARY KEY (project_id, task, seq)
);
CREATE UNIQUE INDEX withdrawn_events_project_id_task_withdrawn_seq_key ON withdrawn_events (project_id, task, withdrawn_seq);
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON withdrawn_events EXECUTE FUNCTION refuse_rewrite();

CREATE FUNCTION refuse_unless_withdrawn() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM FROM withdrawn_events WHERE (project_id, task, seq) = (OLD.project_id, OLD.task, OLD.seq) AND hash = OLD.hash;
  IF NOT FOUND THEN
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
  END IF;
  RETURN OLD;
END
$$;
DROP TRIGGER append_only ON events;
CREATE TRIGGER append_only BEFORE UPDATE OR TRUNCATE ON events EXECUTE FUNCTION refuse_rewrite();
CREATE TRIGGER only_withdrawn BEFORE DELETE ON events FOR EACH ROW EXECUTE FUNCTION refuse_unless_withdrawn();
