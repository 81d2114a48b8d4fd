import { expect, onTestFinished, test } from 'vitest';
import { listen } from './listener.ts';

test('answers 503 until it is given a handler', async () => {
  const listener = await listen('127.0.0.1', 0);
  onTestFinished(listener.drain);
  const early = await fetch(`${listener.url}/api/health`);
  expect([early.status, early.headers.get('retry-after'), early.headers.get('refresh')]).toEqual([503, '1', '1']);
  expect(await early.json()).toMatchObject({ error: { code: 'unavailable' } });

  listener.serve((_request, response) => response.end('ready'));
  expect(await (await fetch(listener.url)).text()).toBe('ready');
});
