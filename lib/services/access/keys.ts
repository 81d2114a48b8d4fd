import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { KeyInput, KeySummary, NewKey, Role } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Database } from '../../store/database/open.ts';
import type { Key } from '../../store/generated/client.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import type { Caller, Project } from '../caller.ts';
import { hashToken, newToken } from './token.ts';

/** How long a key that another process revoked may still work in this one. */
const TRUSTED_FOR_MS = 2000;

function toCaller({ id, name, role, agent }: Pick<Key, 'id' | 'name' | 'role' | 'agent'>, project: Project): Caller {
  const caller: Caller = { project, role: role as Role, id, actor: { kind: 'key', id, name } };
  if (agent === null) return caller;
  return role === 'agent' ? { ...caller, agent } : { ...caller, actor: { kind: 'supervisor', id, name: agent } };
}

function toSummary({ id, name, role, agent, createdAt, revokedAt }: Key): KeySummary {
  return {
    id,
    name,
    role: role as Role,
    agent,
    createdAt: createdAt.toISOString(),
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}

export class Keys {
  private readonly known: LRUCache<string, Caller> = new LRUCache({ max: 10_000, ttl: TRUSTED_FOR_MS });
  private readonly unattended?: { tokenHash: string; caller: Caller };

  /** `adminKey` is never stored, so it stops working when the server starts without it. */
  constructor(
    private readonly database: Database,
    firstProject: Project,
    adminKey?: string,
  ) {
    const key = { id: 'HEARSAY_ADMIN_KEY', name: 'HEARSAY_ADMIN_KEY', role: 'admin', agent: null };
    if (adminKey) this.unattended = { tokenHash: hashToken(adminKey), caller: toCaller(key, firstProject) };
  }

  async authenticate(token: string): Promise<Caller | undefined> {
    const tokenHash = hashToken(token);
    const known = tokenHash === this.unattended?.tokenHash ? this.unattended.caller : this.known.get(tokenHash);
    if (known) return known;
    const key = await this.database.prisma.key.findUnique({
      where: { tokenHash },
      include: { project: { select: { id: true, slug: true } } },
    });
    if (!key || key.revokedAt) return undefined;
    const caller = toCaller(key, key.project);
    this.known.set(tokenHash, caller);
    return caller;
  }

  async create(project: Project, input: KeyInput): Promise<NewKey> {
    const [id, key] = [randomUUID(), newToken('hsk')];
    await this.database.prisma.key.create({ data: { id, projectId: project.id, tokenHash: hashToken(key), ...input } });
    return { id, key };
  }

  async list(project: Project, { cursor, limit }: PageQuery): Promise<Page<KeySummary>> {
    const [after] = decodeCursor(z.tuple([z.uuid()]), cursor) ?? [];
    const keys = await this.database.prisma.key.findMany({
      where: { projectId: project.id, id: { gt: after } },
      orderBy: { id: 'asc' },
      take: limit + 1,
    });
    return mapPage(
      toPage(keys, limit, ({ id }) => [id]),
      toSummary,
    );
  }

  /** The row stays, since the log names the key. */
  async revoke(project: Project, id: string): Promise<KeySummary> {
    const { key: keys } = this.database.prisma;
    await keys.updateMany({ where: { id, projectId: project.id, revokedAt: null }, data: { revokedAt: new Date() } });
    const key = await keys.findFirst({ where: { id, projectId: project.id } });
    if (!key) throw new HearsayError('not_found', 'There is no such key.');
    this.known.delete(key.tokenHash);
    return toSummary(key);
  }
}
