const MIB = 1024 * 1024;

export const LIMITS = {
  eventBytes: 4 * MIB,
  /** After decompression. */
  requestBytes: 64 * MIB,
  batchEvents: 500_000,
  /** In a span, or in an export apart from its spans. */
  protobufFields: 500_000,
  /** Objects, arrays and commas in one JSON text. Two bytes of them can parse to sixty. */
  jsonParts: 8_000_000,
  /** The attributes of a span's resource, or of its scope. */
  resourceBytes: MIB / 4,
  /** Past this a trace's spans are kept, and not mapped. */
  mappedTraceBytes: 256 * MIB,
  nesting: 64,
  planSteps: 1000,
  patchOperations: 5000,
  idLength: 200,
  /** Relays, causes, evidence, agents, tools and resources. */
  listLength: 1000,
  pageSize: 1000,
} as const;
