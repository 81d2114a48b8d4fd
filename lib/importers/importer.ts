export type ImportFile = {
  /** The bytes of each array item, line or object in the file. They may not be valid JSON. */
  values: readonly Buffer[];
  /** The first values, parsed, without those that are not JSON. */
  sample: readonly unknown[];
};

export type Importer = {
  format: string;
  /** Completes "Hearsay reads …". */
  description: string;
  recognises(file: ImportFile): boolean;
  /** Each event's JSON bytes. Whatever is wrong with the file as a whole is thrown before this returns. */
  read(file: ImportFile): Iterable<Buffer>;
};
