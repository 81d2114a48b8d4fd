-- Distributes Hearsay's tables on Citus. UNTRIED: read docs/scaling.md first, which names the statements that need rework.
-- Run it on the coordinator, after CREATE EXTENSION citus and the migrations, with every Hearsay server stopped.
BEGIN;

-- Citus refuses a table that has triggers without this. Ours refuse changes, and read only rows of the same task.
SET LOCAL citus.enable_unsafe_triggers = on;

DO $$
DECLARE
  -- Co-located with `tasks`, so that a task's rows share a node, and a decision commits on that node alone.
  by_task text[] := ARRAY[
    'events', 'later_decisions', 'withdrawn_events', 'erased_entries', 'facts', 'requests', 'plan_changes', 'baselines',
    'assignments', 'comments', 'evidence_files', 'alerts', 'holds'
  ];
  -- These stay on the coordinator: they are small, or are kept in the order of a whole project.
  staying text[] := ARRAY[
    '_prisma_migrations', 'settings', 'keys', 'users', 'accounts', 'memberships', 'sessions', 'verifications',
    'invitations', 'sign_in_links', 'sign_in_attempts', 'secrets',
    'project_logs', 'segments', 'followers', 'trees', 'tiles', 'checkpoints', 'integrity_checks', 'erasures', 'retention',
    'index_classes', 'index_rows', 'index_rollups', 'task_sizes', 'search_runs', 'search_pages', 'saved_views',
    'alert_endpoints', 'alert_deliveries', 'alert_windows',
    'span_counts', 'arrivals', 'input_faults', 'imports', 'redteam_runs'
  ];
  name text;
BEGIN
  FOR name IN
    SELECT tablename FROM pg_tables WHERE schemaname = current_schema()
      AND tablename <> ALL (by_task || staying || ARRAY['projects', 'tasks', 'traces', 'span_chunks'])
  LOOP
    RAISE EXCEPTION 'prisma/citus.sql does not say where the table % belongs', name;
  END LOOP;

  -- Each write checks the project's settings version, so every node has a copy.
  PERFORM create_reference_table('projects');

  PERFORM create_distributed_table('tasks', 'id', colocate_with => 'none');
  FOREACH name IN ARRAY by_task LOOP
    PERFORM create_distributed_table(name::regclass, 'task', colocate_with => 'tasks');
  END LOOP;

  -- A span's task is known only once the span that names it has come, so spans go by their trace.
  PERFORM create_distributed_table('traces', 'id', colocate_with => 'none');
  PERFORM create_distributed_table('span_chunks', 'trace', colocate_with => 'traces');
END
$$;

COMMIT;
