import type { ImportOptions } from '../../protocol/imports.ts';
import type { Trust } from '../../protocol/trust.ts';
import { digestOf } from '../digest.ts';
import { peek } from '../file/peek.ts';
import { eventPiece, type Piece, type TextImporter } from '../importer.ts';
import { TaskNamer } from '../task-namer.ts';
import { eventsOfTranscript } from '../transcripts/events.ts';
import { type Conversation, HeldConversations, SPLIT_NOTE, taskOfPart } from '../transcripts/held-conversations.ts';
import { isHuman, type Turn } from '../transcripts/transcript.ts';
import { describeColumns, findHeader, type Header } from './header.ts';
import { type Row, rowsOf } from './rows.ts';
import { withTimes } from './timed-rows.ts';

type Rows = AsyncIterable<Row | Piece>;

/** A file with no task column is named after its first rows, since the rest are not yet read. */
const NAMED_AFTER = { rows: 1000, bytes: 16 * 1024 * 1024 };

const isRow = (item: Row | Piece): item is Row => 'from' in item;
/** Not yet validated: the event's schema names a level that does not exist. */
const trustOf = ({ trust }: Row): Trust | undefined => trust?.toLowerCase() as Trust | undefined;
const bytesOf = (row: Row): number => JSON.stringify(row).length;
const contentOf = ({ from, to, text, at }: Row): unknown[] => [from, to, text, at];

/** Each row is a whole message, so nothing is held but each task's count and latest time. */
async function* addressed(rows: Rows, fallback: string, { principal, planner }: ImportOptions): AsyncGenerator<Piece> {
  const tasks = new Map<string, { count: number; at?: string }>();
  for await (const row of rows) {
    if (!isRow(row)) {
      yield row;
      continue;
    }
    const { where, task = fallback, from = '', to = '', text = '' } = row;
    const { count, at: latest } = tasks.get(task) ?? { count: 0 };
    // A row without a time keeps its place, after the row above it.
    const at = row.at ?? latest;
    tasks.set(task, { count: count + 1, at });
    if (count === 0 && (principal || planner))
      yield eventPiece(where, { type: 'task', id: 'task', task, at, principal, planner });
    const id = row.id ?? `row-${digestOf([count, ...contentOf(row)], 16)}`;
    yield eventPiece(where, { type: 'message', id, task, at, from, to, text, trust: trustOf(row), meta: row.others });
  }
}

function turnOf(row: Row, entry: number): Turn {
  const { where, from: by, text = '', at, id, others } = row;
  const kind = by === 'system' ? 'instructions' : 'message';
  const role = isHuman(by) ? 'user' : undefined;
  return { kind, by, role, text, at, where, entry, trust: trustOf(row), meta: { id, ...others } };
}

/** Without receivers, each task's rows are a conversation. */
async function* conversations(rows: Rows, fallback: string, options: ImportOptions): AsyncGenerator<Piece> {
  function* tell(released: Conversation<Row>[]): Generator<Piece> {
    for (const { session = fallback, part, entries } of released) {
      if (part > 1) yield SPLIT_NOTE;
      yield* eventsOfTranscript(taskOfPart(session, part), entries.map(turnOf), options);
    }
  }
  yield { note: 'The file has no column of receivers, so they were inferred from the order of the speakers.' };
  const held = new HeldConversations<Row>();
  for await (const row of rows) {
    if (isRow(row)) yield* tell(held.add(row.task, row, bytesOf(row)));
    else yield row;
  }
  yield* tell(held.releaseAll());
}

export const csv: TextImporter = {
  format: 'csv',
  description: 'a CSV of messages',
  recognisesText: (head) => findHeader(head) !== undefined,
  async *read({ head, chunks }, options) {
    const header = findHeader(head) as Header;
    yield { note: describeColumns(header) };
    const rows = await peek(withTimes(rowsOf(chunks, header), options.dates), (item) =>
      isRow(item) ? Math.max(1 / NAMED_AFTER.rows, bytesOf(item) / NAMED_AFTER.bytes) : 0,
    );
    const task = new TaskNamer(this.format, options).name(rows.head.filter(isRow).map(contentOf));
    yield* (header.columns.to === undefined ? conversations : addressed)(rows.all, task, options);
  },
};
