import { z } from 'zod';
import { errorAnswerSchema } from '../protocol/errors.ts';
import type { Route } from './route.ts';

type JsonSchema = z.core.JSONSchema.BaseSchema;
type Convert = (schema: z.ZodType) => JsonSchema;

function contentOf(content: Record<string, z.ZodType>, convert: Convert): object {
  return Object.fromEntries(Object.entries(content).map(([type, schema]) => [type, { schema: convert(schema) }]));
}

function parametersOf(schema: z.ZodObject | undefined, place: 'path' | 'query', convert: Convert): object[] {
  const { properties = {}, required = [] } = schema ? convert(schema) : {};
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema: property,
  }));
}

function describeRoute({ operationId, summary, roles, params, query, body, answer }: Route, convert: Convert): object {
  return {
    operationId,
    summary,
    description: `Roles: ${roles.join(', ')}.`,
    parameters: [...parametersOf(params, 'path', convert), ...parametersOf(query, 'query', convert)],
    requestBody: body && {
      required: true,
      content: contentOf('limit' in body ? body.content : { 'application/json': body }, convert),
    },
    responses: {
      200: {
        description: 'Done; whatever it stores is committed.',
        content: contentOf({ 'application/json': answer }, convert),
      },
      default: {
        description: 'An error that names its cause.',
        content: contentOf({ 'application/json': errorAnswerSchema }, convert),
      },
    },
  };
}

/** The OpenAPI document, from the schemas that validate the routes. */
export function describeApi(routes: Route[], origin: string): object {
  const schemas: Record<string, JsonSchema> = {};
  const convert: Convert = (schema) => {
    // As a property, a named schema comes out as a reference like any other.
    const converted = z.toJSONSchema(z.object({ schema }), { io: 'input', unrepresentable: 'any' });
    const { $defs, properties } = JSON.parse(JSON.stringify(converted).replaceAll('#/$defs/', '#/components/schemas/'));
    Object.assign(schemas, $defs);
    return properties.schema;
  };

  const health = {
    operationId: 'health',
    summary: 'Whether the server is ready',
    security: [],
    responses: { 200: { description: 'Ready.' } },
  };
  const paths: Record<string, object> = { '/api/health': { get: health } };
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describeRoute(route, convert) };
  return {
    openapi: '3.1.0',
    info: { title: 'Hearsay', version: '1', description: 'The guard and the record for messages between AI agents.' },
    servers: [{ url: origin }],
    security: [{ key: [] }],
    paths,
    components: { schemas, securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
  };
}
