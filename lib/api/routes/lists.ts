import { z } from 'zod';
import { LIST_NAMES, type ListName } from '../../protocol/lists/columns.ts';
import * as schemas from '../../protocol/lists/schemas.ts';
import { type PageQuery, pageOf } from '../../protocol/views.ts';
import type { Caller } from '../../services/caller.ts';
import { freshenIndex } from '../../services/index/indexer.ts';
import { EXPORT_FORMATS, exportRows } from '../../services/lists/export.ts';
import { countFacets } from '../../services/lists/facet-counts.ts';
import { readOverview } from '../../services/lists/overview.ts';
import { excerpted, type Reader, readRows } from '../../services/lists/rows.ts';
import { deleteView, listViews, saveView } from '../../store/saved-views.ts';
import { recordAdministration } from '../../store/settings.ts';
import { OPERATORS, REVIEWERS, type Route, route, type Server } from '../route.ts';

const NAMES: Record<ListName, string> = { messages: 'Messages', 'plan-changes': 'PlanChanges', closures: 'Closures' };

async function openIndex({ project }: Caller, { services, origin }: Server): Promise<Reader & { unindexed: number }> {
  return { sql: services.database.pool, project, origin, unindexed: await freshenIndex(services, project.id) };
}

function routesOf(list: ListName): Route[] {
  const { counted, listed, exported } = schemas.listSchemas(list);
  const things = list.replace('-', ' ');
  return [
    route({
      method: 'GET',
      path: `/api/v1/${list}`,
      operationId: `find${NAMES[list]}`,
      summary: `List the ${things} of all tasks, newest first`,
      roles: OPERATORS,
      query: listed,
      answer: schemas.listPageSchema,
      async handle({ caller, query }, server) {
        const reader = await openIndex(caller, server);
        const { items, next } = await readRows(reader, list, query, query as PageQuery);
        return { items: items.map(excerpted), next, unindexed: reader.unindexed };
      },
    }),
    route({
      method: 'GET',
      path: `/api/v1/${list}/facets`,
      operationId: `count${NAMES[list]}`,
      summary: `Count the ${things} of all tasks by each column's values`,
      roles: OPERATORS,
      query: counted,
      answer: schemas.facetCountsSchema,
      async handle({ caller, query }, server) {
        const { sql, project, unindexed } = await openIndex(caller, server);
        return { ...(await countFacets(sql, project.id, list, query)), unindexed };
      },
    }),
    route({
      method: 'POST',
      path: `/api/v1/${list}/export`,
      operationId: `export${NAMES[list]}`,
      summary: `Download the ${things} that pass the filters, as CSV or JSON Lines, and record that in the administration log`,
      roles: OPERATORS,
      query: exported,
      answer: z.string(),
      async handle({ caller, query }, server) {
        const reader = await openIndex(caller, server);
        const { search, ...filter } = query as schemas.ListFilter & { format: keyof typeof EXPORT_FORMATS };
        // What someone searches for may be an agent's words, and this log is never erased.
        const value = { ...filter, searched: search !== undefined };
        await recordAdministration(reader.sql, caller.project.id, caller.actor, { kind: 'export', name: list, value });
        const format = EXPORT_FORMATS[filter.format];
        const headers = {
          'content-type': format.type,
          'content-disposition': `attachment; filename="${list}.${filter.format}"`,
          'cache-control': 'no-store',
          'x-content-type-options': 'nosniff',
          'x-hearsay-unindexed': String(reader.unindexed),
        };
        return new Response(exportRows(reader, list, query, format), { headers });
      },
    }),
  ];
}

export const listRoutes: Route[] = [
  ...LIST_NAMES.flatMap(routesOf),
  route({
    method: 'GET',
    path: '/api/v1/overview',
    operationId: 'readOverview',
    summary: 'Count messages, re-plans, verifications and closures over time',
    roles: OPERATORS,
    query: schemas.timeRangeSchema,
    answer: schemas.overviewSchema,
    async handle({ caller, query }, server) {
      const { sql, project, unindexed } = await openIndex(caller, server);
      return { ...(await readOverview(sql, project.id, query)), unindexed };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/views',
    operationId: 'listViews',
    summary: "List the project's saved views",
    roles: OPERATORS,
    answer: pageOf(schemas.savedViewSchema),
    handle: async ({ caller }, { services }) => ({
      items: await listViews(services.database, caller.project.id),
      next: null,
    }),
  }),
  route({
    method: 'POST',
    path: '/api/v1/views',
    operationId: 'saveView',
    summary: "Save a list's filters under a name, for everyone in the project",
    roles: REVIEWERS,
    body: schemas.viewInputSchema,
    answer: schemas.savedViewSchema,
    async handle({ caller, body }, { services }) {
      const view = { ...body, savedBy: caller.actor.name };
      await saveView(services.database, caller.project.id, view);
      return view;
    },
  }),
  route({
    method: 'DELETE',
    path: '/api/v1/views/{list}/{name}',
    operationId: 'deleteView',
    summary: 'Delete a saved view',
    roles: REVIEWERS,
    params: schemas.viewKeySchema,
    answer: schemas.viewKeySchema,
    async handle({ caller, params }, { services }) {
      await deleteView(services.database, caller.project.id, params);
      return params;
    },
  }),
];
