// Reads lists of messages wherever a file has them. A dialect says only what one message means.
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import type { ImportOptions } from '../../protocol/imports.ts';
import { parseRecord } from '../file/parse-record.ts';
import type { JsonImporter, Piece } from '../importer.ts';
import { fitName } from '../spans/fit.ts';
import { TaskNamer } from '../task-namer.ts';
import { dateOrderOf, readTime, ZONELESS_NOTE } from '../times.ts';
import { digitsIn, objectIn } from '../traces/fields.ts';
import { eventsOfTranscript } from './events.ts';
import { type Conversation, HeldConversations, SPLIT_NOTE, taskOfPart } from './held-conversations.ts';
import { type MessageList, messageListsIn } from './message-lists.ts';
import type { Deed, Speaker, Turn } from './transcript.ts';

export type Dialect = {
  format: string;
  description: string;
  isMessage(value: JsonObject): boolean;
  /** For a dialect that only a whole list tells from another. */
  isOwn?(messages: JsonObject[]): boolean;
  /** For a document whose lists are not each a conversation. */
  listsIn?(document: JsonObject): MessageList[] | undefined;
  read(message: JsonObject): Speaker & { deeds: Deed[] };
};

type Entry = { where: string; value: unknown };

const SESSION_FIELDS = ['conversation_id', 'conversationId', 'session_id', 'sessionId', 'thread_id', 'threadId'];
const sessionOf = (value: unknown): string | undefined =>
  SESSION_FIELDS.map((field) => digitsIn(objectIn(value)[field])).find(Boolean);

function* piecesOf(
  entries: Entry[],
  session: string | undefined,
  dialect: Dialect,
  namer: TaskNamer,
  options: ImportOptions,
): Generator<Piece> {
  const turns: Turn[] = [];
  for (const [entry, { where, value }] of entries.entries()) {
    if (!isJsonObject(value) || !dialect.isMessage(value)) {
      yield { where, reason: 'It is not a message.' };
      continue;
    }
    const { deeds, by, role, trust } = dialect.read(value);
    const written = digitsIn(value.created_at ?? value.createdAt ?? value.timestamp);
    const isAmbiguous = written && !options.dates && dateOrderOf(written) !== undefined;
    const time = written && !isAmbiguous ? readTime(written, options.dates ?? 'day-first') : undefined;
    if (time?.isZoneless) yield { note: ZONELESS_NOTE };
    if (written && !time)
      yield {
        note: "Some times could not be read with certainty. Their messages keep the file's order, and have the time in `meta`.",
      };
    const meta = written && !time ? { time: written } : undefined;
    for (const deed of deeds)
      turns.push({ ...deed, by: by && fitName(by), role, trust, where, entry, at: time?.at, meta });
  }
  if (turns.length > 0)
    yield* eventsOfTranscript(session ?? namer.name(turns.map(({ where: _, ...turn }) => turn)), turns, options);
}

export function chatImporter(dialect: Dialect): JsonImporter {
  const isMessage = (value: unknown): value is JsonObject => isJsonObject(value) && dialect.isMessage(value);
  const listsIn = (value: unknown): MessageList[] =>
    dialect.listsIn?.(objectIn(value)) ?? messageListsIn(value, isMessage);
  return {
    format: dialect.format,
    description: dialect.description,
    recognises(sample) {
      const messages = sample
        .flatMap((value) =>
          isMessage(value)
            ? [value]
            : listsIn(value)
                .flat()
                .map((entry) => entry.value),
        )
        .filter(isMessage);
      return messages.length > 0 && (dialect.isOwn?.(messages) ?? true);
    },
    async *read(records, options) {
      const namer = new TaskNamer(dialect.format, options);
      // Messages that stand alone are one conversation, as far as their array goes, unless they name their sessions.
      const loose = new HeldConversations<Entry>();
      function* tell(conversations: Conversation<Entry>[]): Generator<Piece> {
        for (const { session, part, entries } of conversations) {
          if (part > 1) yield SPLIT_NOTE;
          yield* piecesOf(entries, session && taskOfPart(session, part), dialect, namer, options);
        }
      }
      let list = 0;
      for await (const record of records) {
        const parsed = parseRecord(record);
        if ('reason' in parsed) {
          yield parsed;
          continue;
        }
        if (record.list !== list) yield* tell(loose.releaseAll());
        list = record.list;
        const { value } = parsed;
        const session = sessionOf(value);
        const lists = isMessage(value) ? [] : listsIn(value);
        if (lists.length === 0) yield* tell(loose.add(session, { where: record.where, value }, record.bytes.length));
        for (const messages of lists) {
          const entries = messages.map(({ path, value }) => ({ where: `${record.where}: ${path}`, value }));
          yield* piecesOf(entries, lists.length === 1 ? session : undefined, dialect, namer, options);
        }
      }
      yield* tell(loose.releaseAll());
    },
  };
}
