import type { Dialect } from './chat-importer.ts';

/** The arguments of one agent's `write_todos` calls, saved without the conversation around them. */
export const todoLists: Dialect = {
  format: 'todo-lists',
  description: 'lists of write_todos arguments',
  isMessage: ({ todos }) => Array.isArray(todos),
  read: (args) => ({ deeds: [{ kind: 'call', tool: 'write_todos', args }] }),
};
