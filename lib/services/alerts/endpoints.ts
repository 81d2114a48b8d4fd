import { randomBytes } from 'node:crypto';
import type { Delivery, Endpoint, EndpointChange, EndpointInput, NewEndpoint } from '../../protocol/alerts.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { addLeasedDelivery, findDelivery } from '../../store/alerts/deliveries.ts';
import { deleteEndpoint, readEndpoints, type StoredEndpoint, saveEndpoint } from '../../store/alerts/endpoints.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { type AddressPolicy, RefusedAddress } from './addresses.ts';
import { newDeliveryId } from './dispatch.ts';
import type { AlertSender } from './sender.ts';

const MOST_ENDPOINTS = 20;

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export function toEndpoint({ id, name, format, url, topics, floodLimit, createdAt }: StoredEndpoint): Endpoint {
  return { id, name, format, host: new URL(url).host, topics, floodLimit, createdAt: createdAt.toISOString() };
}

async function findEndpoint(sql: Sql, { project }: Caller, id: string, lock: boolean): Promise<StoredEndpoint> {
  const found = (await readEndpoints(sql, project.id, { lock })).find((endpoint) => endpoint.id === id);
  if (!found) throw new HearsayError('not_found', 'There is no such endpoint.');
  return found;
}

/** The write path learns from these entries which topics have a subscriber. */
function record(sql: Sql, { project, actor }: Caller, action: string, endpoint: StoredEndpoint): Promise<void> {
  const { id, createdAt: _, ...shown } = toEndpoint(endpoint);
  return recordAdministration(sql, project.id, actor, {
    kind: 'alert_endpoint',
    name: id,
    value: { action, ...shown },
  });
}

export function createEndpoint(
  { database }: Services,
  addresses: AddressPolicy,
  caller: Caller,
  input: EndpointInput,
): Promise<NewEndpoint> {
  if (addresses.refusesLiteral(new URL(input.url)))
    throw new HearsayError('invalid_input', `url: ${new RefusedAddress().message}`, 'url');
  const endpoint: StoredEndpoint = {
    ...input,
    url: new URL(input.url).href,
    id: `ep_${randomBytes(9).toString('hex')}`,
    secret: input.format === 'webhook' ? newSecret() : null,
    createdAt: new Date(),
  };
  return inTransaction(database.pool, async (sql) => {
    if ((await readEndpoints(sql, caller.project.id, { lock: true })).length >= MOST_ENDPOINTS)
      throw new HearsayError('invalid_input', `A project has at most ${MOST_ENDPOINTS} endpoints.`);
    await saveEndpoint(sql, caller.project.id, endpoint);
    await record(sql, caller, 'created', endpoint);
    return { ...toEndpoint(endpoint), secret: endpoint.secret ?? undefined };
  });
}

export function changeEndpoint(
  { database }: Services,
  caller: Caller,
  id: string,
  change: EndpointChange,
): Promise<Endpoint> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = { ...(await findEndpoint(sql, caller, id, true)), ...change };
    await saveEndpoint(sql, caller.project.id, endpoint);
    await record(sql, caller, 'changed', endpoint);
    return toEndpoint(endpoint);
  });
}

export function replaceSecret({ database }: Services, caller: Caller, id: string): Promise<NewEndpoint> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = { ...(await findEndpoint(sql, caller, id, true)), secret: newSecret() };
    if (endpoint.format !== 'webhook') throw new HearsayError('wrong_state', 'A Slack endpoint has no signing secret.');
    await saveEndpoint(sql, caller.project.id, endpoint);
    await record(sql, caller, 'secret_replaced', endpoint);
    return { ...toEndpoint(endpoint), secret: endpoint.secret };
  });
}

export function removeEndpoint({ database }: Services, caller: Caller, id: string): Promise<Endpoint> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = await findEndpoint(sql, caller, id, true);
    await deleteEndpoint(sql, caller.project.id, id);
    await record(sql, caller, 'removed', { ...endpoint, topics: [] });
    return toEndpoint(endpoint);
  });
}

/** Answers once the receiver has, so that the admin sees the result at once. */
export async function testEndpoint(
  { database: { pool } }: Services,
  sender: AlertSender,
  caller: Caller,
  endpoint: string,
): Promise<Delivery> {
  await findEndpoint(pool, caller, endpoint, false);
  const [id, alert] = [newDeliveryId(), { kind: 'test', at: new Date().toISOString() } as const];
  const leased = await addLeasedDelivery(pool, caller.project.id, { id, endpoint, task: '', alert });
  if (leased) await sender.send(leased);
  return findDelivery(pool, caller.project.id, id);
}
