// RFC 6902 at a bounded cost: a short patch can otherwise double a document 5,000 times, or shift a huge array as often.
import type { PatchOperation } from '../../protocol/events.ts';
import { isJsonObject, type JsonObject } from '../../protocol/fields.ts';
import { canonicalJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';

const MOST_SHIFTED_ITEMS = 4 * LIMITS.patchOperations * LIMITS.planSteps;

type Container = JsonObject | unknown[];
type Place = { parent: Container; key: string };

function isIn({ parent, key }: Place): boolean {
  return Array.isArray(parent)
    ? /^(?:0|[1-9]\d*)$/.test(key) && Number(key) < parent.length
    : Object.hasOwn(parent, key);
}

function valueAt(place: Place): unknown {
  if (!isIn(place)) throw new Error('its path leads to nothing');
  return (place.parent as JsonObject)[place.key];
}

/** A copy of a document, which operations change in place. */
export class PatchedDocument {
  private readonly root: JsonObject;
  private copiedLength = 0;
  private shiftedItems = 0;

  constructor(document: unknown) {
    this.root = { '': JSON.parse(JSON.stringify(document)) };
  }

  get value(): unknown {
    return this.root[''];
  }

  /** Throws, with the cause, if the operation fails. */
  apply(operation: PatchOperation): void {
    const { op, path } = operation;
    if (op === 'remove') this.remove(path);
    else if (op === 'copy') this.add(path, this.copyOf(valueAt(this.locate(operation.from))));
    else if (op === 'move') this.move(operation.from, path);
    else if (!('value' in operation) || operation.value === undefined) throw new Error('it has no value');
    else if (op === 'test') this.test(path, operation.value);
    else this.put(op, this.locate(path), JSON.parse(JSON.stringify(operation.value)));
  }

  private locate(pointer: string): Place {
    if (!/^(?:\/|$)/.test(pointer) || /~(?![01])/.test(pointer)) throw new Error('its path is not a JSON Pointer');
    let place: Place = { parent: this.root, key: '' };
    for (const token of pointer.split('/').slice(1)) {
      const parent = valueAt(place);
      if (!Array.isArray(parent) && !isJsonObject(parent)) throw new Error('its path leads to nothing');
      place = { parent, key: token.replaceAll('~1', '/').replaceAll('~0', '~') };
    }
    return place;
  }

  private copyOf(value: unknown): unknown {
    const text = JSON.stringify(value);
    this.copiedLength += text.length;
    if (this.copiedLength > LIMITS.eventBytes) throw new Error('it copies more than an event may hold');
    return JSON.parse(text);
  }

  private splice(array: unknown[], index: number, count: number, ...items: unknown[]): void {
    this.shiftedItems += array.length - index;
    if (this.shiftedItems > MOST_SHIFTED_ITEMS) throw new Error('it shifts too many items');
    array.splice(index, count, ...items);
  }

  private put(op: 'add' | 'replace', place: Place, value: unknown): void {
    const { parent, key } = place;
    if (op === 'add' && Array.isArray(parent) && (key === '-' || key === `${parent.length}`)) {
      parent.push(value);
      return;
    }
    if (op === 'replace' || Array.isArray(parent)) valueAt(place);
    if (op === 'add' && Array.isArray(parent)) this.splice(parent, Number(key), 0, value);
    // Defined, not assigned, so that `__proto__` is a key like any other.
    else Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
  }

  private add(pointer: string, value: unknown): void {
    this.put('add', this.locate(pointer), value);
  }

  private remove(pointer: string): unknown {
    const place = this.locate(pointer);
    const value = valueAt(place);
    if (Array.isArray(place.parent)) this.splice(place.parent, Number(place.key), 1);
    else delete place.parent[place.key];
    return value;
  }

  private move(from: string, to: string): void {
    if (to.startsWith(`${from}/`)) throw new Error('it moves a value into itself');
    this.add(to, this.remove(from));
  }

  private test(pointer: string, value: unknown): void {
    if (canonicalJson(valueAt(this.locate(pointer))) !== canonicalJson(value)) throw new Error('its test fails');
  }
}
