import { z } from 'zod';
import { ingestionSchema, inputFaultSchema, rangeSchema } from '../../protocol/ingestion.ts';
import { pageOf, pageQuerySchema } from '../../protocol/views.ts';
import { listInputFaults, readArrivals } from '../../store/intake/read.ts';
import { NO_PROJECT } from '../../store/intake/write.ts';
import { OPERATORS, type Route, route } from '../route.ts';

export const ingestionRoutes: Route[] = [
  route({
    method: 'GET',
    path: '/api/v1/ingestion',
    operationId: 'readIngestion',
    summary: 'Count what arrived, over time and by source',
    roles: OPERATORS,
    query: z.object({ range: rangeSchema }),
    answer: ingestionSchema,
    async handle({ caller, query }, { services: { database, intake } }) {
      await intake.flush(database.pool);
      const strangers = caller.role === 'admin' && (await listInputFaults(database.pool, NO_PROJECT, { limit: 50 }));
      const arrivals = await readArrivals(database.pool, caller.project.id, query.range);
      return { ...arrivals, strangers: strangers ? strangers.items : [] };
    },
  }),
  route({
    method: 'GET',
    path: '/api/v1/ingestion/faults',
    operationId: 'listInputFaults',
    summary: 'List the reasons for which input was refused, the latest first',
    roles: OPERATORS,
    query: pageQuerySchema,
    answer: pageOf(inputFaultSchema),
    async handle({ caller, query }, { services: { database, intake } }) {
      await intake.flush(database.pool);
      return listInputFaults(database.pool, caller.project.id, query);
    },
  }),
];
