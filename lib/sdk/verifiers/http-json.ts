import { isDeepStrictEqual } from 'node:util';
import type { Verifier } from '../options.ts';
import { checkBody, type HttpSource } from './http-source.ts';
import { findingOf, type Scope, scoped } from './scope.ts';

export type HttpJsonOptions = Scope &
  HttpSource & {
    /** Such as `build.status`, or `['checks', 0, 'state']`. */
    field: string | readonly (string | number)[];
    equals: unknown;
    /** 1 MiB by default. */
    maxBytes?: number;
  };

function member(value: unknown, key: string | number): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined;
}

/** Confirms if the URL answers 200 with JSON whose field has that value. A missing field is inconclusive. */
export function httpJson(options: HttpJsonOptions): Verifier {
  const { field, equals } = options;
  const keys = typeof field === 'string' ? field.split('.') : field;
  return scoped(options, (check) =>
    checkBody(options, check, (text, source) => {
      const value = keys.reduce(member, JSON.parse(text));
      return findingOf(value === undefined ? undefined : isDeepStrictEqual(value, equals), source, { field, value });
    }),
  );
}
