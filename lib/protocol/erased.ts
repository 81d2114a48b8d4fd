// It loads no schema, so a page can import it.

/** Stands where text was. A sender can write it too: only an entry's `erased` says that the server did. */
export const ERASED = '[erased]';

/** With a request's id after it, its target once that is erased. Other targets are in lower case, so no peer can name it. */
export const ERASED_TARGET = 'Erased:';

export const RETENTION_DAYS = { min: 1, max: 36_500 };
export const LONGEST_REASON = 500;
