import type { Route } from '../route.ts';
import { accessRoutes } from './access.ts';
import { demoRoutes } from './demo.ts';
import { ingestRoutes } from './ingest.ts';
import { ingestionRoutes } from './ingestion.ts';
import { redteamRoutes } from './redteam.ts';
import { requestRoutes } from './requests.ts';
import { settingsRoutes } from './settings.ts';
import { taskRoutes } from './tasks.ts';

export const ROUTES: Route[] = [
  ...ingestRoutes,
  ...ingestionRoutes,
  ...taskRoutes,
  ...requestRoutes,
  ...settingsRoutes,
  ...accessRoutes,
  ...demoRoutes,
  ...redteamRoutes,
];
