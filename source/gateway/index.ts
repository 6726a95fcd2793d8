// What the package exports. Nothing here may load the engine: from api/ it takes only types.
export type { CallOptions, Client, ClientEvent, Connection } from '../api/client.ts';
export type { MethodName, Params, Result } from '../api/methods.ts';
export { CoppiceError, type ErrorCode } from '../model/errors.ts';
export type { Broadcast, ChatEvent, LifecycleEvent, Notice } from '../model/events.ts';
export type { Scope } from '../model/scopes.ts';
export type { Address } from './address.ts';
export { connectGateway, type GatewayClientOptions } from './client.ts';
