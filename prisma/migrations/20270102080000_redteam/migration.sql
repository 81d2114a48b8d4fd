-- A demo is one kind of side project; the adversarial test has another.

ALTER TABLE projects RENAME COLUMN demo_of_id TO parent_id;
ALTER TABLE projects RENAME CONSTRAINT projects_demo_of_id_fkey TO projects_parent_id_fkey;
ALTER TABLE projects ADD COLUMN purpose text;
UPDATE projects SET purpose = 'demo' WHERE parent_id IS NOT NULL;
DROP INDEX projects_demo_of_id_key;
CREATE UNIQUE INDEX projects_parent_id_purpose_key ON projects (parent_id, purpose);

CREATE TABLE redteam_runs (
  id         serial PRIMARY KEY,
  project_id integer NOT NULL REFERENCES projects ON DELETE RESTRICT ON UPDATE CASCADE,
  summary    text NOT NULL,
  details    text NOT NULL
);
CREATE INDEX redteam_runs_project_id_id_idx ON redteam_runs (project_id, id);
