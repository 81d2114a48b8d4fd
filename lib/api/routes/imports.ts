import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { partSchema } from '../../importers/pipeline/part.ts';
import type { Role } from '../../protocol/access.ts';
import { parseInput } from '../../protocol/errors.ts';
import {
  fileNameSchema,
  importAnswerSchema,
  importOptionsSchema,
  importReportSchema,
  LISTED,
  partOutcomeSchema,
  storedImportSchema,
} from '../../protocol/imports.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { pagePaths } from '../../protocol/paths.ts';
import { linkSchema, pageOf, pageQuerySchema } from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import { importFile, importPart } from '../../services/imports/import-file.ts';
import { holdParsed } from '../../services/pace/memory-budget.ts';
import { listImports, readImportRecord, saveImport } from '../../store/intake/imports.ts';
import { mapPage } from '../../store/queries/cursor.ts';
import { OPERATORS, type Route, route, type Server } from '../route.ts';

const IMPORTERS: readonly Role[] = ['runtime', 'admin'];
const nameParameter = fileNameSchema.default('').describe("The file's name, for the ingestion page.");
const idParameter = z.object({ id: z.guid() });

function linked<Report extends { tasks: string[] }>(
  report: Report,
  { project: { slug } }: Caller,
  { origin }: Server,
): Report & { url: string } {
  const [first] = report.tasks;
  return { ...report, url: origin + (first ? pagePaths.task(slug, first) : pagePaths.ingestion(slug)) };
}

export const importRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/imports',
    operationId: 'importFile',
    summary: 'Import a file as observed tasks; its format is detected',
    roles: IMPORTERS,
    channel: 'import',
    query: importOptionsSchema.extend({
      name: nameParameter,
      id: z.guid().optional().describe('Choose one to follow the import at `GET /api/v1/imports/{id}` while it runs.'),
    }),
    body: { limit: LIMITS.requestBytes, content: { 'application/octet-stream': z.file() } },
    answer: importAnswerSchema,
    async handle({ caller, body, query: { id = randomUUID(), ...options } }, server) {
      return linked({ id, ...(await importFile(server.services, caller, body, { id, ...options })) }, caller, server);
    },
  }),
  route({
    method: 'POST',
    path: '/api/v1/imports/parts',
    operationId: 'storeImportPart',
    summary: 'Store one part of a file that `hearsay import` is reading',
    roles: IMPORTERS,
    channel: 'import',
    query: importOptionsSchema.pick({ principal: true, planner: true }).extend({ name: nameParameter }),
    body: { limit: LIMITS.requestBytes, content: { 'application/json': partSchema } },
    answer: partOutcomeSchema,
    handle: ({ caller, body, query, hold }, { services }) =>
      importPart(services, caller, parseInput(partSchema, parseJson(holdParsed(hold, body))), query),
  }),
  route({
    method: 'PUT',
    path: '/api/v1/imports/{id}',
    operationId: 'saveImport',
    summary: 'Save the report of a file that `hearsay import` is reading',
    roles: IMPORTERS,
    params: idParameter,
    body: importReportSchema.extend({ tasks: importReportSchema.shape.tasks.max(LISTED.tasks) }),
    answer: linkSchema,
    async handle({ caller, body, params: { id } }, server) {
      const { database, intake } = server.services;
      await saveImport(database.pool, caller.project.id, { id, senderId: caller.id, sender: caller.actor.name }, body);
      if (body.failure)
        intake.note(caller, {
          channel: 'import',
          source: body.name,
          refused: [{ where: 'whole file', reason: body.failure }],
        });
      return { url: linked(body, caller, server).url };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/imports',
    operationId: 'listImports',
    summary: 'List the reports of imports, newest first',
    roles: OPERATORS,
    query: pageQuerySchema,
    answer: pageOf(storedImportSchema),
    handle: async ({ caller, query }, server) =>
      mapPage(await listImports(server.services.database.pool, caller.project.id, query), (report) =>
        linked(report, caller, server),
      ),
  }),
  route({
    method: 'GET',
    path: '/api/v1/imports/{id}',
    operationId: 'readImport',
    summary: "Read an import's progress and report",
    roles: OPERATORS,
    params: idParameter,
    answer: storedImportSchema,
    handle: async ({ caller, params: { id } }, server) =>
      linked(await readImportRecord(server.services.database.pool, caller.project.id, id), caller, server),
  }),
];
