-- People sign in with a password or through a provider, and join projects by invitation.

ALTER TABLE users
  ADD COLUMN email text,
  ADD COLUMN email_verified boolean NOT NULL DEFAULT false,
  ADD COLUMN image text,
  ADD COLUMN updated_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;
CREATE UNIQUE INDEX users_email_key ON users (email);

ALTER TABLE memberships ADD COLUMN created_at timestamptz(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;
CREATE INDEX memberships_project_id_user_id_idx ON memberships (project_id, user_id);

ALTER TABLE keys ADD COLUMN created_by text NOT NULL DEFAULT '', ADD COLUMN last_used_at timestamptz(3);
DROP INDEX keys_project_id_id_idx;
CREATE INDEX keys_project_id_created_at_id_idx ON keys (project_id, created_at, id);

DROP TABLE sessions, sign_in_links;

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

-- Finds what stood before an entry of the administration log.
CREATE INDEX settings_project_id_kind_name_version_idx ON settings (project_id, kind, name, version);
