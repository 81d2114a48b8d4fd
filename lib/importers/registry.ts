import { a2a } from './a2a/importer.ts';
import { csv } from './csv/importer.ts';
import type { Importer } from './importer.ts';
import { magenticOne } from './magentic-one/importer.ts';
import { protocolEvents } from './protocol-events.ts';
import { traceImporter } from './trace-importer.ts';
import { TRACE_FORMATS } from './traces/formats.ts';
import { otlpFile } from './traces/otlp-file.ts';
import { ag2 } from './transcripts/ag2.ts';
import { autogen } from './transcripts/autogen.ts';
import { chatImporter } from './transcripts/chat-importer.ts';
import { langchain } from './transcripts/langchain.ts';
import { openai } from './transcripts/openai.ts';
import { todoLists } from './transcripts/todo-lists.ts';

/** The first that recognises a file reads it. Traces hold lists of messages, so they come before those. */
export const IMPORTERS: readonly Importer[] = [
  protocolEvents,
  ...TRACE_FORMATS.map(traceImporter),
  otlpFile,
  magenticOne,
  a2a,
  ...[autogen, langchain, ag2, openai, todoLists].map(chatImporter),
  csv,
];
