import type { Importer } from './importer.ts';
import { magenticOne } from './magentic-one/importer.ts';
import { protocolEvents } from './protocol-events.ts';

/** The first that recognises a file reads it. */
export const IMPORTERS: readonly Importer[] = [protocolEvents, magenticOne];
