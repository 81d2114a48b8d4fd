import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import type { JsonObject } from './fields.ts';
import { largeIntegersIn, withRoundedIntegers } from './json-value.ts';

type ArgsSchema = JsonObject | boolean;

/** Arguments are hostile, so patterns run on an engine that takes linear time. */
const linearRegExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string): boolean => compiled.matcher(text).find(), toString: (): string => pattern };
  },
  { code: 're2js' },
);

const validators = new LRUCache<string, ValidateFunction>({ max: 1000 });

/** Throws if the schema is invalid. An unknown keyword counts, since a misspelt bound would approve anything. */
export function compileArgsSchema(schema: ArgsSchema): ValidateFunction {
  const key = JSON.stringify(schema);
  let validate = validators.get(key);
  if (!validate) {
    // An instance each, so that no schema can see or clash with another task's `$id`.
    const ajv = new Ajv2020({
      meta: false,
      validateSchema: false,
      strictTypes: false,
      strictTuples: false,
      ownProperties: true,
      logger: false,
      code: { regExp: linearRegExp },
    });
    validate = addFormats(ajv).compile(withRoundedIntegers(schema));
    validators.set(key, validate);
  }
  return validate;
}

export function fitsArgsSchema(schema: ArgsSchema, args: JsonObject): boolean {
  const named = largeIntegersIn(schema);
  const passesForAnother = (digits: string): boolean =>
    !named.includes(digits) && named.some((other) => Number(other) === Number(digits));
  return !largeIntegersIn(args).some(passesForAnother) && compileArgsSchema(schema)(withRoundedIntegers(args)) === true;
}
