// One alert on its way to one endpoint, and the log of its attempts.
import { z } from 'zod';
import type { Alert, Delivery, DeliveryAttempt, DeliveryQuery } from '../../protocol/alerts.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Page } from '../../protocol/views.ts';
import { decodeCursor, mapPage, toPage } from '../queries/cursor.ts';
import type { Sql } from '../sql.ts';
import type { StoredEndpoint } from './endpoints.ts';

export type NewDelivery = { id: string; endpoint: string; task: string; alert: Alert; dueAt?: Date };

export type LeasedDelivery = Pick<StoredEndpoint, 'url' | 'format' | 'secret'> & {
  projectId: number;
  project: string;
  id: string;
  endpoint: string;
  alert: Alert;
  tries: number;
};

export type DeliveryOutcome = { state: 'delivered' | 'failed' | 'pending'; waitSeconds?: number };

/** Well over an attempt's time-out. If the sender dies, another process takes the delivery up after this. */
const LEASE_END = "now() + interval '60 seconds'";
const LOGGED_ATTEMPTS = 20;
const KEPT = "interval '30 days'";

const SELECT_LEASED = `SELECT leased.project_id AS "projectId", slug AS project, leased.id, endpoint, alert, tries, url, format, secret
  FROM leased JOIN projects ON projects.id = leased.project_id
  JOIN alert_endpoints ON alert_endpoints.project_id = leased.project_id AND alert_endpoints.id = endpoint`;

const withAlert = <Row extends { alert: string }>(row: Row): Omit<Row, 'alert'> & { alert: Alert } => ({
  ...row,
  alert: JSON.parse(row.alert),
});

/** An id that is stored already is a digest, which takes the new count. */
export async function addDeliveries(sql: Sql, projectId: number, deliveries: NewDelivery[]): Promise<void> {
  if (deliveries.length === 0) return;
  const rows = deliveries.map((delivery) => ({ ...delivery, alert: JSON.stringify(delivery.alert) }));
  await sql.query(
    `INSERT INTO alert_deliveries (project_id, id, endpoint, task, alert, created_at, due_at)
     SELECT $1, id, endpoint, task, alert, now(), coalesce("dueAt", now())
     FROM json_to_recordset($2) AS new (id text, endpoint text, task text, alert text, "dueAt" timestamptz)
     ON CONFLICT (project_id, id) DO UPDATE SET alert = excluded.alert`,
    [projectId, JSON.stringify(rows)],
  );
}

/** For the caller to send at once. Undefined if the endpoint has gone. */
export async function addLeasedDelivery(
  sql: Sql,
  projectId: number,
  { id, endpoint, task, alert }: NewDelivery,
): Promise<LeasedDelivery | undefined> {
  const { rows } = await sql.query(
    `WITH leased AS (
       INSERT INTO alert_deliveries (project_id, id, endpoint, task, alert, created_at, due_at, state, tries)
       SELECT $1, $2, id, $4, $5, now(), ${LEASE_END}, 'sending', 1 FROM alert_endpoints WHERE project_id = $1 AND id = $3
       RETURNING *
     ) ${SELECT_LEASED}`,
    [projectId, id, endpoint, task, JSON.stringify(alert)],
  );
  return rows.map(withAlert)[0] as LeasedDelivery | undefined;
}

/** The longest due delivery of each endpoint that is not `busy`. No other process takes these while the lease runs. */
export async function leaseDeliveries(sql: Sql, busy: string[], limit: number): Promise<LeasedDelivery[]> {
  const { rows } = await sql.query(
    `WITH due AS MATERIALIZED (
       SELECT next.project_id, next.id FROM alert_endpoints AS endpoints, LATERAL (
         SELECT project_id, id, due_at FROM alert_deliveries
         WHERE project_id = endpoints.project_id AND endpoint = endpoints.id AND due_at <= now()
         ORDER BY due_at, number LIMIT 1 FOR UPDATE SKIP LOCKED
       ) AS next WHERE endpoints.id <> ALL ($1) ORDER BY due_at LIMIT $2
     ), leased AS (
       UPDATE alert_deliveries AS deliveries SET state = 'sending', tries = tries + 1, due_at = ${LEASE_END}
       FROM due WHERE deliveries.project_id = due.project_id AND deliveries.id = due.id RETURNING deliveries.*
     ) ${SELECT_LEASED}`,
    [busy, limit],
  );
  return rows.map(withAlert) as LeasedDelivery[];
}

/** Does nothing if the lease has passed to another process. */
export async function recordAttempt(
  sql: Sql,
  { projectId, id, tries }: LeasedDelivery,
  attempt: DeliveryAttempt,
  { state, waitSeconds }: DeliveryOutcome,
): Promise<void> {
  await sql.query(
    `UPDATE alert_deliveries SET state = $4, due_at = now() + make_interval(secs => $5),
       attempts = CASE WHEN jsonb_array_length(attempts) < ${LOGGED_ATTEMPTS} THEN attempts ELSE attempts - 0 END || $6::jsonb
     WHERE project_id = $1 AND id = $2 AND tries = $3 AND state = 'sending'`,
    [projectId, id, tries, state, waitSeconds ?? null, JSON.stringify([attempt])],
  );
}

type Row = Omit<Delivery, 'alert' | 'createdAt' | 'dueAt'> & {
  number: string;
  alert: string;
  createdAt: Date;
  dueAt: Date | null;
};

const COLUMNS = 'number, id, endpoint, alert, state, attempts, created_at AS "createdAt", due_at AS "dueAt"';

function toDelivery({ number: _, createdAt, dueAt, ...row }: Row): Delivery {
  return { ...withAlert(row), createdAt: createdAt.toISOString(), dueAt: dueAt?.toISOString() ?? null };
}

export async function findDelivery(sql: Sql, projectId: number, id: string): Promise<Delivery> {
  const {
    rows: [row],
  } = await sql.query<Row>(`SELECT ${COLUMNS} FROM alert_deliveries WHERE project_id = $1 AND id = $2`, [
    projectId,
    id,
  ]);
  if (!row) throw new HearsayError('not_found', 'There is no such delivery.');
  return toDelivery(row);
}

/** Makes it due now, with its back-off from the start. One that has arrived, or is on its way, is not sent twice. */
export async function retryDelivery(sql: Sql, projectId: number, id: string): Promise<Delivery> {
  const {
    rows: [row],
  } = await sql.query<Row>(
    `UPDATE alert_deliveries SET state = 'pending', tries = 0, due_at = now()
     WHERE project_id = $1 AND id = $2 AND state IN ('pending', 'failed') AND attempts <> '[]' RETURNING ${COLUMNS}`,
    [projectId, id],
  );
  if (row) return toDelivery(row);
  const { state } = await findDelivery(sql, projectId, id);
  throw new HearsayError('wrong_state', `Only a delivery whose last attempt failed can be retried. This is ${state}.`);
}

/** Newest first. */
export async function listDeliveries(sql: Sql, projectId: number, query: DeliveryQuery): Promise<Page<Delivery>> {
  const [before = null] = decodeCursor(z.tuple([z.int()]), query.cursor) ?? [];
  const { rows } = await sql.query<Row>(
    `SELECT ${COLUMNS} FROM alert_deliveries
     WHERE project_id = $1 AND ($2::text IS NULL OR endpoint = $2) AND ($3::int8 IS NULL OR number < $3)
     ORDER BY number DESC LIMIT $4`,
    [projectId, query.endpoint ?? null, before, query.limit + 1],
  );
  return mapPage(
    toPage(rows, query.limit, ({ number }) => [Number(number)]),
    toDelivery,
  );
}

/** Returns whether it removed any, so that there may be more. */
export async function pruneDeliveries(sql: Sql): Promise<boolean> {
  const { rowCount } = await sql.query(
    `DELETE FROM alert_deliveries WHERE ctid = ANY (ARRAY(
       SELECT place FROM projects, LATERAL (
         SELECT ctid AS place, created_at, due_at FROM alert_deliveries WHERE project_id = projects.id ORDER BY number LIMIT 1000
       ) AS oldest WHERE oldest.created_at < now() - ${KEPT} AND due_at IS NULL
     ))`,
  );
  return !!rowCount;
}
