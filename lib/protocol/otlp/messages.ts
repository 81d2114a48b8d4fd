// The protobuf messages of an OTLP trace export. They are declared as proto2, which is the same on the wire, so that one
// string of bad UTF-8 does not cost a whole request, and so that a value of 0 or "" can be told from none. Spans
// are declared as bytes, which is the same again, so that each is decoded only when its turn comes.
import protobuf from 'protobufjs';

const { root } = protobuf.parse(`
  syntax = "proto2";
  message Request { repeated ResourceSpans resourceSpans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scopeSpans = 2; optional string schemaUrl = 3; }
  message Resource { repeated Pair attributes = 1; optional uint32 droppedAttributes = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated bytes spans = 2; optional string schemaUrl = 3; }
  message Scope { optional string name = 1; optional string version = 2; repeated Pair attributes = 3; optional uint32 droppedAttributes = 4; }
  message Span {
    optional bytes traceId = 1; optional bytes spanId = 2; optional string traceState = 3; optional bytes parentId = 4;
    optional string name = 5; optional int32 kind = 6; optional fixed64 start = 7; optional fixed64 end = 8;
    repeated Pair attributes = 9; optional uint32 droppedAttributes = 10; repeated Event events = 11; optional uint32 droppedEvents = 12;
    repeated Link links = 13; optional uint32 droppedLinks = 14; optional SpanStatus status = 15; optional fixed32 flags = 16;
  }
  message Event { optional fixed64 time = 1; optional string name = 2; repeated Pair attributes = 3; optional uint32 droppedAttributes = 4; }
  message Link {
    optional bytes traceId = 1; optional bytes spanId = 2; optional string traceState = 3;
    repeated Pair attributes = 4; optional uint32 droppedAttributes = 5; optional fixed32 flags = 6;
  }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }
  message Pair { optional string key = 1; optional Value value = 2; }
  message Value {
    optional string text = 1; optional bool flag = 2; optional int64 integer = 3; optional double real = 4;
    optional List list = 5; optional Pairs pairs = 6; optional bytes data = 7;
  }
  message List { repeated Value values = 1; }
  message Pairs { repeated Pair values = 1; }

  message Response { optional PartialSuccess partialSuccess = 1; }
  message PartialSuccess { optional int64 rejectedSpans = 1; optional string errorMessage = 2; }
  message Status { optional string message = 2; }
`);

export const otlpMessages: Record<'request' | 'span' | 'response' | 'status', protobuf.Type> = {
  request: root.lookupType('Request'),
  span: root.lookupType('Span'),
  response: root.lookupType('Response'),
  status: root.lookupType('Status'),
};

// A field that was not sent reads as its type's default, from the message's prototype.
export type Int64 = { low: number; high: number };
export type Value = {
  text: string;
  flag: boolean;
  integer: Int64;
  real: number;
  list: { values: Value[] } | null;
  pairs: { values: Pair[] } | null;
  data: Buffer;
};
export type Pair = { key: string; value: Value | null };
export type Attributed = { attributes: Pair[]; droppedAttributes: number };
export type Link = Attributed & { traceId: Buffer; spanId: Buffer; traceState: string; flags: number };
export type WireSpan = Link & {
  parentId: Buffer;
  name: string;
  kind: number;
  start: Int64;
  end: Int64;
  events: (Attributed & { time: Int64; name: string })[];
  droppedEvents: number;
  links: Link[];
  droppedLinks: number;
  status: { message: string; code: number } | null;
};
export type ScopeSpans = {
  scope: (Attributed & { name: string; version: string }) | null;
  spans: Buffer[];
  schemaUrl: string;
};
export type Request = { resourceSpans: { resource: Attributed | null; scopeSpans: ScopeSpans[]; schemaUrl: string }[] };
