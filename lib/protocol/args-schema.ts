import { Ajv2020, type FuncKeywordDefinition, type ValidateFunction } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import type { JsonObject } from './fields.ts';
import { canonicalJson, largeIntegersIn, withRoundedIntegers } from './json-value.ts';

type ArgsSchema = JsonObject | boolean;

/** Arguments are hostile, so patterns run on an engine that takes linear time. */
const linearRegExp = Object.assign(
  (pattern: string) => {
    const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
    return { test: (text: string): boolean => compiled.matcher(text).find(), toString: (): string => pattern };
  },
  { code: 're2js' },
);

/** Ajv's own compares every pair of objects. */
const linearUniqueItems: FuncKeywordDefinition = {
  keyword: 'uniqueItems',
  type: 'array',
  schemaType: 'boolean',
  errors: false,
  validate: (unique: boolean, items: unknown[]) => !unique || new Set(items.map(canonicalJson)).size === items.length,
};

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
    // The stock pattern for `url` takes quadratic time.
    addFormats(ajv).addFormat('url', (url) => /^(?:https?|ftp):\/\/\S+$/i.test(url) && URL.canParse(url));
    ajv.removeKeyword('uniqueItems').addKeyword(linearUniqueItems);
    validate = ajv.compile(withRoundedIntegers(schema));
    if ('$async' in validate) throw new Error('$async is not supported');
    validators.set(key, validate);
  }
  return validate;
}

export function fitsArgsSchema(schema: ArgsSchema, args: JsonObject): boolean {
  const named = new Set(largeIntegersIn(schema));
  const rounded = new Set(Array.from(named, Number));
  // The validator works on doubles, so an integer that only rounds to one in the schema must not pass for it.
  const passesForAnother = (digits: string): boolean =>
    !Number.isFinite(Number(digits)) || (!named.has(digits) && rounded.has(Number(digits)));
  const large = largeIntegersIn(args);
  if (large.some(passesForAnother)) return false;
  return compileArgsSchema(schema)(large.length > 0 ? withRoundedIntegers(args) : args) === true;
}
