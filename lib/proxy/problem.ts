import { HearsayError } from '../protocol/errors.ts';

/** Each kind's HTTP status, JSON-RPC code and `google.rpc` status. A2A's own errors have a reason too. */
const KINDS = {
  parse: [400, -32700, 'INVALID_ARGUMENT'],
  request: [400, -32600, 'INVALID_ARGUMENT'],
  params: [400, -32602, 'INVALID_ARGUMENT'],
  method: [404, -32601, 'NOT_FOUND'],
  size: [413, -32600, 'INVALID_ARGUMENT'],
  encoding: [400, -32005, 'INVALID_ARGUMENT', 'CONTENT_TYPE_NOT_SUPPORTED'],
  cancel: [400, -32002, 'FAILED_PRECONDITION', 'TASK_NOT_CANCELABLE'],
  subscribe: [400, -32004, 'FAILED_PRECONDITION', 'UNSUPPORTED_OPERATION'],
  internal: [500, -32603, 'INTERNAL'],
  upstream: [502, -32603, 'UNAVAILABLE'],
} as const;

export type RpcId = string | number;

/** Why the proxy answers a request itself, with an error. */
export class Problem extends Error {
  constructor(
    readonly kind: keyof typeof KINDS,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }

  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof HearsayError)
      return new Problem(error.code === 'invalid_input' ? 'params' : 'parse', error.message);
    return new Problem('internal', 'The proxy failed. Its operator can see why.', { cause: error });
  }

  get status(): number {
    return KINDS[this.kind][0];
  }

  /** `id` is null for a JSON-RPC request that gave none, and undefined for HTTP+JSON. */
  body(id: RpcId | null | undefined): unknown {
    const [code, rpcCode, status, reason] = KINDS[this.kind];
    const { message } = this;
    const details = reason && [
      { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason, domain: 'a2a-protocol.org' },
    ];
    if (id === undefined) return { error: { code, status, message, details } };
    return { jsonrpc: '2.0', id, error: { code: rpcCode, message, data: details } };
  }
}
