import { randomBytes } from 'node:crypto';
import type { Endpoint, EndpointChange, EndpointInput, NewEndpoint } from '../../protocol/alerts.ts';
import { HearsayError } from '../../protocol/errors.ts';
import { deleteEndpoint, readEndpoints, type StoredEndpoint, saveEndpoint } from '../../store/alerts/endpoints.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller } from '../caller.ts';
import type { Services } from '../services.ts';
import { SERVER } from '../settings.ts';
import { type AddressPolicy, RefusedAddress } from './addresses.ts';

const MOST_ENDPOINTS = 20;

type Author = Pick<Caller, 'actor'> & { project: { id: number } };

const newSecret = (): string => `whsec_${randomBytes(32).toString('base64')}`;

export function toEndpoint({ id, name, format, url, topics, floodLimit, createdAt }: StoredEndpoint): Endpoint {
  return { id, name, format, host: new URL(url).host, topics, floodLimit, createdAt: createdAt.toISOString() };
}

async function lockEndpoint(sql: Sql, { project }: Caller, id: string): Promise<StoredEndpoint> {
  const found = (await readEndpoints(sql, project.id, { lock: true })).find((endpoint) => endpoint.id === id);
  if (!found) throw new HearsayError('not_found', 'There is no such endpoint.');
  return found;
}

/** The write path learns from these entries which topics have a subscriber. */
function record(sql: Sql, { project, actor }: Author, action: string, endpoint: StoredEndpoint): Promise<void> {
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
    const endpoint = { ...(await lockEndpoint(sql, caller, id)), ...change };
    await saveEndpoint(sql, caller.project.id, endpoint);
    await record(sql, caller, 'changed', endpoint);
    return toEndpoint(endpoint);
  });
}

export function replaceSecret({ database }: Services, caller: Caller, id: string): Promise<NewEndpoint> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = { ...(await lockEndpoint(sql, caller, id)), secret: newSecret() };
    if (endpoint.format !== 'webhook') throw new HearsayError('wrong_state', 'A Slack endpoint has no signing secret.');
    await saveEndpoint(sql, caller.project.id, endpoint);
    await record(sql, caller, 'secret_replaced', endpoint);
    return { ...toEndpoint(endpoint), secret: endpoint.secret };
  });
}

export function removeEndpoint({ database }: Services, caller: Caller, id: string): Promise<Endpoint> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = await lockEndpoint(sql, caller, id);
    await deleteEndpoint(sql, caller.project.id, id);
    await record(sql, caller, 'removed', { ...endpoint, topics: [] });
    return toEndpoint(endpoint);
  });
}

/** For a receiver that has answered 410. An admin resumes the endpoint by giving it topics again. */
export function pauseEndpoint({ database }: Services, projectId: number, id: string): Promise<void> {
  return inTransaction(database.pool, async (sql) => {
    const endpoint = (await readEndpoints(sql, projectId, { lock: true })).find((one) => one.id === id);
    if (!endpoint?.topics.length) return;
    const paused = { ...endpoint, topics: [] };
    await saveEndpoint(sql, projectId, paused);
    await record(sql, { project: { id: projectId }, actor: SERVER }, 'paused', paused);
  });
}
