// A column of values as one parameter, in Postgres's binary array format. The driver's own text format would escape
// every quote of a decision and send each body as hex, and the server would have to parse it all back.

export type ColumnValues = {
  int4: number;
  int8: bigint;
  bool: boolean;
  timestamptz: number;
  text: string;
  /** Parts are joined, which spares a copy. */
  bytea: Buffer | Buffer[];
  jsonb: string;
};
export type ColumnType = keyof ColumnValues;

type Codec<Value> = {
  oid: number;
  size: (value: Value) => number;
  write: (into: Buffer, value: Value, at: number) => unknown;
};

const POSTGRES_EPOCH = Date.UTC(2000, 0, 1);
const JSONB_VERSION = '\x01';
const HEADER_BYTES = 20;

export const lengthOfParts = (parts: Buffer[]): number => parts.reduce((total, { length }) => total + length, 0);

const CODECS: { [Type in ColumnType]: Codec<ColumnValues[Type]> } = {
  int4: { oid: 23, size: () => 4, write: (into, value, at) => into.writeInt32BE(value, at) },
  int8: { oid: 20, size: () => 8, write: (into, value, at) => into.writeBigInt64BE(value, at) },
  bool: { oid: 16, size: () => 1, write: (into, value, at) => into.writeUInt8(Number(value), at) },
  timestamptz: {
    oid: 1184,
    size: () => 8,
    write: (into, value, at) => into.writeBigInt64BE(BigInt(value - POSTGRES_EPOCH) * 1000n, at),
  },
  text: { oid: 25, size: (value) => Buffer.byteLength(value), write: (into, value, at) => into.write(value, at) },
  bytea: {
    oid: 17,
    size: (value) => (Array.isArray(value) ? lengthOfParts(value) : value.length),
    write(into, value, at) {
      let end = at;
      for (const part of Array.isArray(value) ? value : [value]) {
        into.set(part, end);
        end += part.length;
      }
    },
  },
  jsonb: {
    oid: 3802,
    size: (value) => 1 + Buffer.byteLength(value),
    write: (into, value, at) => into.write(JSONB_VERSION + value, at),
  },
};

export function binaryArray<Type extends ColumnType>(type: Type, values: (ColumnValues[Type] | null)[]): Buffer {
  const { oid, size, write } = CODECS[type];
  const sizes = values.map((value) => (value === null ? -1 : size(value)));
  const array = Buffer.allocUnsafe(sizes.reduce((total, bytes) => total + 4 + Math.max(bytes, 0), HEADER_BYTES));
  let at = 0;
  // Dimensions, whether there are nulls, the element type, the length and the lower bound.
  for (const field of [1, Number(sizes.includes(-1)), oid, values.length, 1]) at = array.writeInt32BE(field, at);
  values.forEach((value, index) => {
    const bytes = sizes[index] as number;
    at = array.writeInt32BE(bytes, at);
    if (value === null) return;
    write(array, value, at);
    at += bytes;
  });
  return array;
}

/** A column's type, and how to get its value from a row. */
export type Column<Row> = { [Type in ColumnType]: [Type, (row: Row) => ColumnValues[Type] | null] }[ColumnType];

/** One array parameter for each column. */
export function binaryColumns<Row>(rows: Row[], columns: Column<Row>[]): Buffer[] {
  return columns.map(([type, read]) =>
    binaryArray(
      type,
      rows.map((row) => read(row)),
    ),
  );
}

/** One value, as the driver takes it. Bytes are copied, since the bulk thread gives a statement's parameters away. */
export function plainValue<Type extends ColumnType>(type: Type, value: ColumnValues[Type] | null): unknown {
  // As bytes, since Postgres does not read the ISO text of every time that an event can claim.
  if (type === 'timestamptz' && value !== null) {
    const bytes = Buffer.allocUnsafe(8);
    CODECS.timestamptz.write(bytes, value as number, 0);
    return bytes;
  }
  if (Array.isArray(value)) return Buffer.concat(value);
  return Buffer.isBuffer(value) ? Buffer.from(value) : value;
}

export const int8Array = (values: number[]): Buffer => binaryArray('int8', values.map(BigInt));
