/** Where the dashboard's pages are. The API links to them, so both sides take the paths from here. */
export const pagePaths = {
  signIn: '/sign-in',
  account: '/account',
  invitation: '/invitation',
  recover: '/recover',
  newProject: '/new-project',
  home: (project: string): string => `/p/${project}`,
  connect: (project: string): string => `/p/${project}/connect`,
  tasks: (project: string): string => `/p/${project}/tasks`,
  task: (project: string, task: string): string => `/p/${project}/tasks/${encodeURIComponent(task)}`,
  /** An event's id may hold a lone surrogate, which a URL cannot. */
  event: (project: string, task: string, event: string): string =>
    `${pagePaths.task(project, task)}?event=${encodeURIComponent(event.toWellFormed())}`,
  incidentReport: (project: string, task: string): string => `${pagePaths.task(project, task)}/report`,
  overview: (project: string): string => `/p/${project}/overview`,
  messages: (project: string): string => `/p/${project}/messages`,
  planChanges: (project: string): string => `/p/${project}/plan-changes`,
  agents: (project: string): string => `/p/${project}/agents`,
  agent: (project: string, agent: string): string => `/p/${project}/agents/${encodeURIComponent(agent)}`,
  policy: (project: string): string => `/p/${project}/policy`,
  alerts: (project: string): string => `/p/${project}/alerts`,
  ingestion: (project: string): string => `/p/${project}/ingestion`,
  integrity: (project: string): string => `/p/${project}/integrity`,
  retention: (project: string): string => `/p/${project}/retention`,
  members: (project: string): string => `/p/${project}/members`,
  keys: (project: string): string => `/p/${project}/keys`,
  administration: (project: string): string => `/p/${project}/administration`,
  queue: (project: string): string => `/p/${project}/queue`,
  requests: (project: string): string => `/p/${project}/requests`,
  request: (project: string, request: string): string => `/p/${project}/requests/${request}`,
  redteamRuns: (project: string): string => `/p/${project}/redteam`,
  redteamRun: (project: string, run: string): string => `/p/${project}/redteam/${run}`,
};

export const SIGN_IN_LINK_PATH = '/api/sign-in';

/** The server tells a page its own address, and its scripts' nonce, in these. */
export const PAGE_HEADER = 'x-hearsay-page';
export const NONCE_HEADER = 'x-hearsay-nonce';

/** A signed-in browser names the project of each API call in this header. A key has its own. */
export const PROJECT_HEADER = 'x-hearsay-project';
