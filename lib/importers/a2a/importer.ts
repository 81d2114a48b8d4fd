import { readContent } from '../../protocol/a2a-content.ts';
import type { ImportOptions } from '../../protocol/imports.ts';
import { digestOf } from '../digest.ts';
import { parseRecord } from '../file/parse-record.ts';
import { eventPiece, type JsonImporter, type Piece } from '../importer.ts';
import { TaskNamer } from '../task-namer.ts';
import { listIn, objectIn, textIn } from '../traces/fields.ts';
import { type Said, saidIn } from './objects.ts';

type Held = Said & { where: string; position: number };

/** Things are held so that a request can learn its context from the answer, and an artifact gather its chunks. */
const HELD = { items: 10_000, bytes: 32 * 1024 * 1024 };

function joinChunks(held: Held[]): Held[] {
  const artifacts = new Map<string, Held>();
  return held.filter((said) => {
    if (said.kind !== 'artifact') return true;
    const key = JSON.stringify([said.taskId, said.id]);
    const whole = said.append ? artifacts.get(key) : undefined;
    if (!whole) return artifacts.set(key, said);
    for (const [index, part] of said.parts.entries()) {
      const last = index === 0 ? whole.parts.at(-1) : undefined;
      if (typeof last?.text === 'string' && typeof part.text === 'string') last.text += part.text;
      else whole.parts.push(part);
    }
    whole.metadata = Object.assign(whole.metadata ?? {}, said.metadata);
    return false;
  });
}

/** The task of each: its context, else its A2A task. One that has neither is a first request, which the next answers. */
function tasksOf(held: Held[]): (string | undefined)[] {
  const contexts = new Map(
    held.flatMap(({ taskId, contextId }) => (taskId && contextId ? [[taskId, contextId] as const] : [])),
  );
  const own = held.map(({ taskId, contextId }) => contextId ?? (taskId && (contexts.get(taskId) ?? taskId)));
  const ofMessage = new Map(held.flatMap(({ id }, index) => (id && own[index] ? [[id, own[index]] as const] : [])));
  let next: string | undefined;
  for (let index = held.length - 1; index >= 0; index--)
    next = own[index] ??= ofMessage.get(held[index]?.id ?? '') ?? next;
  return own;
}

/** An event holds only what its message always has, so the same message in another file is a duplicate and no conflict. */
function* piecesOf(all: Held[], fallback: () => string, { principal, planner }: ImportOptions): Generator<Piece> {
  const nameOr = (name: string | undefined, usual: string): string =>
    name && name !== 'client' && name !== 'agent' ? name : usual;
  const [client, agent] = [nameOr(principal, 'client'), nameOr(planner, 'agent')];
  const held = joinChunks(all);
  const tasks = tasksOf(held);
  const told = new Set<string>();
  const isNew = (...key: unknown[]): boolean => told.size < told.add(digestOf(key, 32)).size;
  for (const [index, said] of held.entries()) {
    const { where, kind, position } = said;
    const task = tasks[index] ?? fallback();
    if ((principal || planner) && isNew(task))
      yield eventPiece(where, { type: 'task', id: 'task', task, principal, planner });
    const { envelope, from: signer, signature } = readContent({ ...said, id: said.id ?? '' });
    // An artifact's id is unique only in its A2A task, and may come again with new content.
    const identity = [said.taskId, said.id ?? (kind === 'message' && position), envelope];
    const id = kind === 'message' && said.id ? `a2a-${said.id}` : `a2a-${kind}-${digestOf(identity, 16)}`;
    const [from, to] = said.isClient ? [client, agent] : [agent, client];
    // A signature covers the receiver's own names for its task and itself, which a file does not have.
    const meta = signature ? { signer, signature } : undefined;
    if (isNew(task, id, envelope)) yield eventPiece(where, { type: 'message', id, task, from, to, ...envelope, meta });
  }
}

function whyNothing(value: unknown): string {
  const { method, error } = objectIn(value);
  if (textIn(method)) return `The A2A call ${JSON.stringify(method)} holds no message.`;
  return error ? `It is an error answer: ${JSON.stringify(error)}` : 'It holds no A2A message, task or artifact.';
}

/** Gemini's messages and the AI SDK's have a role and parts too, but their own names for the agent's role. */
const isChat = (value: unknown): boolean =>
  [value, ...listIn(objectIn(value).messages)].some((message) =>
    /^(?:model|assistant)$/.test(textIn(objectIn(message).role) ?? ''),
  );

export const a2a: JsonImporter = {
  format: 'a2a',
  description: 'A2A 0.3 and 1.0 messages, tasks and streams',
  recognises: (sample) =>
    !sample.some(isChat) && sample.some((value) => saidIn(value).length > 0 || objectIn(value).jsonrpc === '2.0'),
  async *read(records, options) {
    const namer = new TaskNamer(this.format, options);
    let held: Held[] = [];
    let [position, bytes] = [0, 0];
    let unnamed: string | undefined;
    const fallback = (): string => (unnamed ??= namer.name(held.map(({ where: _, ...said }) => said)));
    for await (const record of records) {
      const parsed = parseRecord(record);
      const found = 'value' in parsed ? saidIn(parsed.value) : [];
      if (found.length === 0)
        yield 'value' in parsed ? { where: record.where, reason: whyNothing(parsed.value) } : parsed;
      // Only between exchanges, unless one goes on too long.
      const fill = Math.max(held.length / HELD.items, bytes / HELD.bytes);
      if (fill > (found[0]?.isClient && !held.at(-1)?.isClient ? 1 : 2)) {
        yield* piecesOf(held, fallback, options);
        [held, bytes] = [[], 0];
      }
      for (const said of found) held.push({ ...said, where: record.where, position: position++ });
      bytes += record.bytes.length;
    }
    yield* piecesOf(held, fallback, options);
  },
};
