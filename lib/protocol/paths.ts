/** Where the dashboard's pages are. The API links to them, so both sides take the paths from here. */
export const pagePaths = {
  signIn: '/sign-in',
  connect: (project: string): string => `/p/${project}/connect`,
  tasks: (project: string): string => `/p/${project}/tasks`,
  task: (project: string, task: string): string => `/p/${project}/tasks/${encodeURIComponent(task)}`,
  requests: (project: string): string => `/p/${project}/requests`,
  request: (project: string, request: string): string => `/p/${project}/requests/${request}`,
  redteamRuns: (project: string): string => `/p/${project}/redteam`,
  redteamRun: (project: string, run: string): string => `/p/${project}/redteam/${run}`,
};

/** A signed-in browser names the project of each API call in this header. A key has its own. */
export const PROJECT_HEADER = 'x-hearsay-project';
