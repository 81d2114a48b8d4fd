import { randomBytes } from 'node:crypto';
import type { LoadTile, Tile } from '../../proof/tiles.ts';
import { binaryArray } from '../binary-array.ts';
import type { Sql } from '../sql.ts';

/** The tree's name as a follower of the log. */
export const TREE = 'Merkle tree';

/** The random part tells this log from that of a project with the same name in another database. */
export async function ensureOrigin(sql: Sql, projectId: number): Promise<string> {
  const { rows } = await sql.query('SELECT origin FROM trees WHERE project_id = $1', [projectId]);
  if (rows[0]) return rows[0].origin;
  const created = await sql.query(
    `INSERT INTO trees (project_id, origin) SELECT id, 'hearsay/' || slug || '/' || $2 FROM projects WHERE id = $1
     ON CONFLICT (project_id) DO UPDATE SET origin = trees.origin RETURNING origin`,
    [projectId, randomBytes(6).toString('hex')],
  );
  return created.rows[0].origin;
}

export async function treeSize(sql: Sql, projectId: number): Promise<number> {
  const { rows } = await sql.query('SELECT position FROM followers WHERE project_id = $1 AND name = $2', [
    projectId,
    TREE,
  ]);
  return Number(rows[0]?.position ?? 0);
}

export function tileLoader(sql: Sql, projectId: number): LoadTile {
  return async (level, index) => {
    const { rows } = await sql.query('SELECT hashes FROM tiles WHERE project_id = $1 AND level = $2 AND index = $3', [
      projectId,
      level,
      index,
    ]);
    return rows[0]?.hashes;
  };
}

export async function writeTiles(sql: Sql, projectId: number, tiles: Tile[]): Promise<void> {
  await sql.query(
    `INSERT INTO tiles (project_id, level, index, hashes) SELECT $1, * FROM unnest($2::int4[], $3::int8[], $4::bytea[])
     ON CONFLICT (project_id, level, index) DO UPDATE SET hashes = excluded.hashes`,
    [
      projectId,
      tiles.map(({ level }) => level),
      tiles.map(({ index }) => index),
      binaryArray(
        'bytea',
        tiles.map(({ hashes }) => hashes),
      ),
    ],
  );
}
