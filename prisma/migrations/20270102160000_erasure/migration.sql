-- Erasures, legal holds and retention.

CREATE TABLE erasures (
  erased_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  id integer NOT NULL,
  head integer NOT NULL,
  task text COLLATE "C" NOT NULL,
  event text,
  actor text NOT NULL,
  reason text NOT NULL,
  counts jsonb NOT NULL,
  PRIMARY KEY (project_id, id)
);
CREATE INDEX erasures_project_id_task_id_idx ON erasures (project_id, task, id);

CREATE TABLE baselines (
  project_id integer NOT NULL,
  part integer NOT NULL,
  task text COLLATE "C" NOT NULL,
  body text NOT NULL,
  PRIMARY KEY (project_id, task, part)
);

CREATE TABLE holds (
  placed_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  project_id integer NOT NULL,
  task text COLLATE "C" NOT NULL,
  actor text NOT NULL,
  reason text NOT NULL,
  PRIMARY KEY (project_id, task)
);

CREATE TABLE retention (
  swept_at timestamptz(3),
  project_id integer PRIMARY KEY,
  days integer NOT NULL,
  cursor text
);

ALTER TABLE erased_entries ADD erasure integer;

ALTER TABLE traces ADD erased boolean NOT NULL DEFAULT false, ADD former_tasks text[] DEFAULT '{}';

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

DROP TRIGGER append_only ON events;
DROP TRIGGER append_only ON later_decisions;
DROP TRIGGER append_only ON withdrawn_events;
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
