import type { Route } from '../route.ts';
import { accessRoutes } from './access.ts';
import { agentRoutes } from './agents.ts';
import { alertRoutes } from './alerts.ts';
import { demoRoutes } from './demo.ts';
import { erasureRoutes } from './erasure.ts';
import { evidenceRoutes } from './evidence.ts';
import { importRoutes } from './imports.ts';
import { ingestRoutes } from './ingest.ts';
import { ingestionRoutes } from './ingestion.ts';
import { integrityRoutes } from './integrity.ts';
import { listRoutes } from './lists.ts';
import { otlpRoutes } from './otlp.ts';
import { peopleRoutes } from './people.ts';
import { policyRoutes } from './policy.ts';
import { queueRoutes } from './queue.ts';
import { redteamRoutes } from './redteam.ts';
import { requestRoutes } from './requests.ts';
import { spanRoutes } from './spans.ts';
import { taskRoutes } from './tasks.ts';

export const ROUTES: Route[] = [
  ...ingestRoutes,
  ...importRoutes,
  ...ingestionRoutes,
  ...otlpRoutes,
  ...taskRoutes,
  ...listRoutes,
  ...spanRoutes,
  ...requestRoutes,
  ...queueRoutes,
  ...evidenceRoutes,
  ...alertRoutes,
  ...agentRoutes,
  ...policyRoutes,
  ...accessRoutes,
  ...peopleRoutes,
  ...integrityRoutes,
  ...erasureRoutes,
  ...demoRoutes,
  ...redteamRoutes,
];
