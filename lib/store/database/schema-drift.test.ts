import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PrismaPg } from '@prisma/adapter-pg';
import { bindMigrationAwareSqlAdapterFactory } from '@prisma/driver-adapter-utils';
import * as bindings from '@prisma/schema-engine-wasm/schema_engine_bg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Database } from './open.ts';
import { packageRoot } from './package-root.ts';
import { scratchDatabase } from './scratch.ts';

const folder = join(packageRoot, 'prisma', 'schema');
const schema = readdirSync(folder)
  .map((name) => readFileSync(join(folder, name), 'utf8'))
  .join('\n');

/** The catalogue's "char" and name, and their arrays, which the adapter does not know, as text. */
const TEXT_TYPE_OF = { 18: 25, 19: 25, 1002: 1009, 1003: 1009 };

let database: Database;

beforeAll(async () => {
  const path = createRequire(import.meta.url)
    .resolve('@prisma/schema-engine-wasm')
    .replace(/\.js$/, '_bg.wasm');
  const { instance } = await WebAssembly.instantiate(readFileSync(path), { './schema_engine_bg.js': bindings });
  bindings.__wbg_set_wasm(instance.exports);
  instance.exports.__wbindgen_start();

  database = await scratchDatabase();
  const query = database.pool.query.bind(database.pool);
  database.pool.query = async (...args) => {
    const result = await query(...args);
    for (const field of result.fields) field.dataTypeID = TEXT_TYPE_OF[field.dataTypeID] ?? field.dataTypeID;
    // The engine cannot read its own listing of check and exclusion constraints, which a schema cannot express anyway.
    return /contype NOT IN/i.test(args[0].text) ? { ...result, rows: [] } : result;
  };
});
afterAll(() => database.close());

/** The SQL that would take the migrated database to `content`. */
async function drift(content) {
  const files = [{ path: 'schema.prisma', content }];
  const adapter = bindMigrationAwareSqlAdapterFactory(new PrismaPg(database.pool));
  const engine = await bindings.SchemaEngine.new({ datamodels: [['schema.prisma', content]] }, () => {}, adapter);
  const { stdout } = await engine.diff({
    from: { tag: 'schemaDatasource', files, configDir: packageRoot },
    to: { tag: 'schemaDatamodel', files },
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  return stdout.replace(/^--.*$/gm, '').trim();
}

test('the migrations build what the schema describes', async () => {
  expect(await drift(schema)).toBe('');
});

test('a model with no migration is noticed', async () => {
  expect(await drift(`${schema}\nmodel Unmigrated {\n  id Int @id\n}\n`)).toContain('CREATE TABLE "Unmigrated"');
});
