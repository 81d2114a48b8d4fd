import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { nameSchema } from '../../protocol/fields.ts';
import type { Member } from '../../protocol/people.ts';
import type { MemberRole } from '../../protocol/people-limits.ts';
import type { Actor } from '../../protocol/review.ts';
import type { Page, PageQuery } from '../../protocol/views.ts';
import type { Database } from '../../store/database/open.ts';
import { decodeCursor, mapPage, toPage } from '../../store/queries/cursor.ts';
import { inTransaction, type Sql } from '../../store/sql.ts';
import type { Caller, Project } from '../caller.ts';
import { recordInEachProject } from './administration.ts';
import { withdrawGrants } from './grants.ts';
import { lockProject } from './project-lock.ts';

type MemberRow = Omit<Member, 'joinedAt'> & { joined_at: Date };

const MEMBERS = `SELECT users.id, name, email, role, memberships.created_at AS joined_at
  FROM memberships JOIN users ON users.id = user_id WHERE project_id = $1`;

function toMember({ joined_at, ...member }: MemberRow): Member {
  return { ...member, joinedAt: joined_at.toISOString() };
}

/** By name. */
export async function listMembers(sql: Sql, project: Project, { cursor, limit }: PageQuery): Promise<Page<Member>> {
  const after = decodeCursor(z.tuple([nameSchema, nameSchema]), cursor) ?? ['', ''];
  const { rows } = await sql.query<MemberRow>(
    `${MEMBERS} AND (lower(name), users.id) > (lower($2), $3) ORDER BY lower(name), users.id LIMIT $4`,
    [project.id, ...after, limit + 1],
  );
  return mapPage(
    toPage(rows, limit, ({ name, id }) => [name, id]),
    toMember,
  );
}

/** A member keeps the role that they have. */
export async function addMember(sql: Sql, projectId: number, id: string, role: MemberRole, by: Actor): Promise<void> {
  const { rowCount } = await sql.query(
    'INSERT INTO memberships (project_id, user_id, role) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
    [projectId, id, role],
  );
  if (rowCount) await recordInEachProject(sql, id, by, 'added', projectId);
}

/** Gives a member another role, or with none removes them. Returns the member as they were last. */
export function changeMember({ pool }: Database, caller: Caller, id: string, role: MemberRole | null): Promise<Member> {
  const { project, actor } = caller;
  return inTransaction(pool, async (sql) => {
    const { isSide } = await lockProject(sql, project.id);
    const [member] = (await sql.query<MemberRow>(`${MEMBERS} AND user_id = $2`, [project.id, id])).rows;
    if (!member) throw new HearsayError('not_found', 'There is no such member.');
    if (member.role === role) return toMember(member);
    if (member.role === 'admin') {
      const others = await sql.query(`${MEMBERS} AND user_id <> $2 AND role = 'admin' LIMIT 1`, [project.id, id]);
      if (others.rowCount === 0 && !isSide)
        throw new HearsayError('wrong_state', 'A project keeps at least one admin. Make someone else an admin first.');
      await withdrawGrants(sql, project.id, id, actor);
    }
    const where = 'WHERE project_id = $1 AND user_id = $2';
    if (role) await sql.query(`UPDATE memberships SET role = $3 ${where}`, [project.id, id, role]);
    await recordInEachProject(sql, id, actor, role ? 'role_changed' : 'removed', project.id);
    if (!role) await sql.query(`DELETE FROM memberships ${where}`, [project.id, id]);
    return toMember({ ...member, role: role ?? member.role });
  });
}
