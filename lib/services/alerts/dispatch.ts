// Turns the outbox into one delivery for each endpoint that wants the alert, within the endpoint's flood limit.
import { randomUUID } from 'node:crypto';
import { addDeliveries, type NewDelivery } from '../../store/alerts/deliveries.ts';
import { readEndpoints, type StoredEndpoint } from '../../store/alerts/endpoints.ts';
import { countInWindow, type Raised, takeAlerts } from '../../store/alerts/outbox.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Services } from '../services.ts';
import { topicOf } from './incidents.ts';

const ALERTS_A_ROUND = 500;

export const newDeliveryId = (): string => `msg_${randomUUID().replaceAll('-', '')}`;

async function deliveriesTo(
  sql: Sql,
  projectId: number,
  { id: endpoint, topics, floodLimit, createdAt }: StoredEndpoint,
  raised: Raised[],
): Promise<NewDelivery[]> {
  const wanted = raised.filter((one) => one.createdAt >= createdAt && topics.some((t) => t === topicOf(one.alert)));
  const deliver = ({ task, alert }: Raised): NewDelivery => ({ id: newDeliveryId(), endpoint, task, alert });
  const deliveries = wanted.filter(({ alert }) => !('mode' in alert)).map(deliver);

  // Each mode has a window of its own, so that an import cannot crowd out a live incident.
  for (const mode of ['guarded', 'observed'] as const) {
    const ofMode = wanted.filter(({ alert }) => 'mode' in alert && alert.mode === mode);
    if (ofMode.length === 0) continue;
    const { alerts, endsAt } = await countInWindow(sql, projectId, endpoint, mode, ofMode.length);
    const room = Math.max(0, floodLimit - (alerts - ofMode.length));
    deliveries.push(...ofMode.slice(0, room).map(deliver));
    if (alerts <= floodLimit) continue;
    deliveries.push({
      id: `msg_${endpoint}_${mode}_${endsAt.getTime()}`,
      endpoint,
      task: '',
      alert: { kind: 'digest', at: endsAt.toISOString(), mode, count: alerts - floodLimit },
      dueAt: endsAt,
    });
  }
  return deliveries;
}

/** Returns whether the project has more. The lock on its endpoints makes processes take turns. */
export function dispatch({ database }: Services, projectId: number): Promise<boolean> {
  return inTransaction(database.pool, async (sql) => {
    const endpoints = await readEndpoints(sql, projectId, { lock: true });
    const raised = await takeAlerts(sql, projectId, ALERTS_A_ROUND);
    for (const endpoint of endpoints)
      await addDeliveries(sql, projectId, await deliveriesTo(sql, projectId, endpoint, raised));
    return raised.length === ALERTS_A_ROUND;
  });
}
