import { Readable } from 'node:stream';
import { z } from 'zod';
import { headerSchema } from '../../proof/export-format.ts';
import { idSchema, nameSchema } from '../../protocol/fields.ts';
import { checkpointSchema, consistencySchema, inclusionSchema, integritySchema } from '../../protocol/integrity.ts';
import { MEMBER_ROLES } from '../../protocol/people-limits.ts';
import { checkRunner } from '../../services/proof/check-runner.ts';
import { exportLog } from '../../services/proof/export.ts';
import { positionOfEvent, proveConsistency, proveInclusion } from '../../services/proof/proofs.ts';
import { seal } from '../../services/proof/seal.ts';
import { readIntegrity } from '../../services/proof/status.ts';
import { requestCheck } from '../../store/proof/checks.ts';
import { OPERATORS, type Route, route } from '../route.ts';

const position = z.coerce.number().int().nonnegative();
const size = z.coerce.number().int().positive();
const treeSize = size.optional().describe("A checkpoint's size. By default, the tree's size now.");

/** Whatever can show the administration log is for the roles that may read that. */
export const integrityRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/integrity',
    operationId: 'readIntegrity',
    summary: 'Read what the checkpoints cover, and the result of the last full check',
    roles: OPERATORS,
    answer: integritySchema,
    handle: ({ caller }, { services }) => readIntegrity(services, caller.project.id),
  }),
  route({
    method: 'GET',
    path: '/api/v1/integrity/checkpoint',
    operationId: 'readCheckpoint',
    summary: 'Get a signed checkpoint that covers the log as it is now',
    roles: OPERATORS,
    answer: checkpointSchema,
    async handle({ caller }, { services }) {
      const { note, signer, checkpoint } = await seal(services, caller.project.id);
      return { checkpoint: note, key: signer.key.text, size: checkpoint.size, root: checkpoint.root };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/integrity/consistency',
    operationId: 'proveConsistency',
    summary: 'Prove that the tree of one size begins with that of a smaller one',
    roles: OPERATORS,
    query: z.object({ from: size.default(1), to: treeSize }),
    answer: consistencySchema,
    handle: async ({ caller, query }, { services }) =>
      proveConsistency(await seal(services, caller.project.id), query.from, query.to),
  }),
  route({
    method: 'GET',
    path: '/api/v1/integrity/inclusion',
    operationId: 'proveInclusion',
    summary: 'Prove that the entry at a position is in the tree',
    roles: MEMBER_ROLES,
    query: z.object({ position: position.default(0), size: treeSize }),
    answer: inclusionSchema,
    handle: async ({ caller: { project }, query }, { services }) =>
      proveInclusion(services.database.pool, project.id, await seal(services, project.id), query.position, query.size),
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/events/{id}/inclusion',
    operationId: 'proveEvent',
    summary: 'Prove that an event, with its first decision, is in the tree',
    roles: OPERATORS,
    params: z.object({ task: nameSchema, id: idSchema }),
    query: z.object({ size: treeSize }),
    answer: inclusionSchema,
    async handle({ caller: { project }, params, query }, { services }) {
      const { pool } = services.database;
      const sealed = await seal(services, project.id);
      return proveInclusion(
        pool,
        project.id,
        sealed,
        await positionOfEvent(pool, project.id, params.task, params.id),
        query.size,
      );
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/integrity/checks',
    operationId: 'startCheck',
    summary: 'Start a full check of the log and the derived tables, in the background',
    roles: MEMBER_ROLES,
    answer: integritySchema,
    async handle({ caller }, { services }) {
      await requestCheck(services.database.pool, caller.project.id);
      const integrity = await readIntegrity(services, caller.project.id);
      services.jobs.wake(checkRunner);
      return integrity;
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/integrity/exports',
    operationId: 'exportLog',
    summary: 'Export the project or a task, on the record, as JSON Lines: this header, then each entry with its proof',
    roles: MEMBER_ROLES,
    query: z.object({
      task: nameSchema.optional(),
      since: size.optional().describe("An earlier checkpoint's size, to include the proof that the log extends it."),
    }),
    answer: headerSchema,
    async handle({ caller, query }, { services }) {
      const bytes = Readable.from(await exportLog(services, caller, query), { highWaterMark: 1 });
      return new Response(Readable.toWeb(bytes, { strategy: { highWaterMark: 1 } }) as ReadableStream, {
        headers: {
          'content-type': 'application/jsonl',
          'cache-control': 'no-store',
          'x-content-type-options': 'nosniff',
        },
      });
    },
  }),
];
