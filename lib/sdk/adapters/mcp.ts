export { type ClientOptions, guardClient } from './mcp/client.ts';
export { isRefusal } from './mcp/refusal.ts';
export { guardServer, type ServerOptions } from './mcp/server.ts';
export { type ToolTerms, toolsOf } from './mcp/tools.ts';
