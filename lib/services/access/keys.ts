import { randomUUID } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { KeyInput, KeySummary, NewKey, Role } from '../../protocol/access.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Database } from '../../store/database/open.ts';
import type { Key } from '../../store/generated/client.ts';
import { afterCursor, decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import { recordAdministration } from '../../store/settings.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller, Project } from '../caller.ts';
import { findOrphans, withdrawGrants } from './grants.ts';
import { lockProject } from './project-lock.ts';
import { hashToken, newToken } from './token.ts';

/** How long a key that another process revoked may still work in this one. */
const TRUSTED_FOR_MS = 3000;
/** A key in use is looked up again in the background, so that no decision waits for that. */
const CHECK_AFTER_MS = 1500;
const LAST_USE_PRECISION_MS = 60_000;

type Known = { caller: Caller; checkAt: number };

function toCaller({ id, name, role, agent }: Pick<Key, 'id' | 'name' | 'role' | 'agent'>, project: Project): Caller {
  const caller: Caller = { project, role: role as Role, id, actor: { kind: 'key', id, name } };
  if (agent === null) return caller;
  return role === 'agent' ? { ...caller, agent } : { ...caller, actor: { kind: 'supervisor', id, name: agent } };
}

function toSummary(
  { id, name, role, agent, createdBy, createdAt, lastUsedAt, revokedAt }: Key,
  isOrphan = false,
): KeySummary {
  return {
    id,
    name,
    role: role as Role,
    agent,
    createdBy,
    orphaned: isOrphan && !revokedAt,
    createdAt: createdAt.toISOString(),
    lastUsedAt: lastUsedAt?.toISOString() ?? null,
    revokedAt: revokedAt?.toISOString() ?? null,
  };
}

export class Keys {
  private readonly known: LRUCache<string, Known> = new LRUCache({ max: 10_000, ttl: TRUSTED_FOR_MS });
  private revocations = 0;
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

  async authenticate(token: string, sql: Sql = this.database.pool): Promise<Caller | undefined> {
    const tokenHash = hashToken(token);
    if (tokenHash === this.unattended?.tokenHash) return this.unattended.caller;
    const known = this.known.get(tokenHash);
    if (!known) return this.lookUp(sql, tokenHash);
    if (performance.now() > known.checkAt) {
      known.checkAt = Number.POSITIVE_INFINITY;
      // If this fails the entry runs out, and the next caller meets the failure.
      this.lookUp(sql, tokenHash).catch(() => {});
    }
    return known.caller;
  }

  private async lookUp(sql: Sql, tokenHash: string): Promise<Caller | undefined> {
    const { key: keys } = this.database.prisma;
    const { revocations } = this;
    const { rows } = await sql.query<Key & { project: Project }>(
      `SELECT keys.id, keys.name, role, agent, last_used_at AS "lastUsedAt", json_build_object('id', project_id, 'slug', slug) AS project
       FROM keys JOIN projects ON projects.id = project_id WHERE token_hash = $1 AND revoked_at IS NULL`,
      [tokenHash],
    );
    const [key] = rows;
    if (!key) {
      this.known.delete(tokenHash);
      return undefined;
    }
    const caller = toCaller(key, key.project);
    // What was read before a revocation must not be kept after it.
    if (revocations === this.revocations)
      this.known.set(tokenHash, { caller, checkAt: performance.now() + CHECK_AFTER_MS });
    // A note for admins, which no request should wait for or fail over.
    if (Date.now() - (key.lastUsedAt?.getTime() ?? 0) > LAST_USE_PRECISION_MS)
      keys.updateMany({ where: { tokenHash }, data: { lastUsedAt: new Date() } }).catch(() => {});
    return caller;
  }

  create(project: Project, { name, role, agent }: KeyInput, { actor, issuer }: Caller): Promise<NewKey> {
    const [id, key] = [randomUUID(), newToken('hsk')];
    return inTransaction(this.database.pool, async (sql) => {
      const value = { action: 'created', name, role, agent, issuer };
      await recordAdministration(sql, project.id, actor, { kind: 'key', name: id, value });
      await sql.query(
        'INSERT INTO keys (id, project_id, name, role, agent, token_hash, created_by) VALUES ($1, $2, $3, $4, $5, $6, $7)',
        [id, project.id, name, role, agent, hashToken(key), actor.name],
      );
      return { id, key };
    });
  }

  /** Newest first. */
  async list(project: Project, { cursor, limit, agent }: PageQuery & { agent?: string }): Promise<Page<KeySummary>> {
    const after = decodeCursor(z.tuple([z.iso.datetime(), z.uuid()]), cursor);
    const keys = await this.database.prisma.key.findMany({
      where: {
        projectId: project.id,
        agent,
        AND: after && afterCursor('desc', ['createdAt', after[0]], ['id', after[1]]),
      },
      orderBy: [{ createdAt: 'desc' }, { id: 'desc' }],
      take: limit + 1,
    });
    const orphans = await findOrphans(
      this.database.pool,
      project.id,
      keys.map(({ id }) => id),
    );
    return mapPage(
      toPage(keys, limit, ({ createdAt, id }) => [createdAt, id]),
      (key) => toSummary(key, orphans.has(key.id)),
    );
  }

  /** The row stays, since the log names the key. */
  async revoke(project: Project, id: string, actor: Actor): Promise<KeySummary> {
    await inTransaction(this.database.pool, async (sql) => {
      await lockProject(sql, project.id);
      const { rows } = await sql.query(
        'UPDATE keys SET revoked_at = now() WHERE id = $1 AND project_id = $2 AND revoked_at IS NULL RETURNING name, role, agent',
        [id, project.id],
      );
      if (!rows[0]) return;
      const value = { action: 'revoked', ...rows[0], agent: rows[0].agent ?? undefined };
      await recordAdministration(sql, project.id, actor, { kind: 'key', name: id, value });
      await withdrawGrants(sql, project.id, id, actor);
    });
    const key = await this.database.prisma.key.findFirst({ where: { id, projectId: project.id } });
    if (!key) throw new HearsayError('not_found', 'There is no such key.');
    this.revocations++;
    this.known.delete(key.tokenHash);
    return toSummary(key);
  }
}
