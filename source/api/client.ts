import type { Broadcast, Notice } from '../model/events.ts';
import type { MethodName, Params, Result } from './methods.ts';

export type CallOptions = {
  signal?: AbortSignal;
  onNotice?(notice: Notice): void;
  /** The descriptor for a run's command to read. It cannot be handed to a gateway. */
  stdin?: number;
};

export type Connection = ({ mode: 'embedded' } | { mode: 'gateway'; url: string; connected: boolean }) & {
  /** What a person should know about it, such as why no gateway could start, or that the gateway is older. */
  warning?: string;
};

/** After `connection`, read `client.connection` again, and list again whatever is on show. */
export type ClientEvent = Broadcast | { event: 'connection'; payload: Connection };

/** The method table, in this process or at the other end of a gateway connection. */
export interface Client {
  readonly connection: Connection;
  /** Whether a restore brings back ignored and staged files too, which OpenClaw's gateway does not. */
  readonly restoresExactly: boolean;
  /** The turns that would be stopped by `close`. */
  readonly ownTurns: number;
  /** Rejects with a CoppiceError. */
  call<Name extends MethodName>(
    name: Name,
    params: Params<Name>,
    options?: CallOptions,
  ): Promise<Result<Name>>;
  /** Why a method cannot be called just now, or nothing if it can. */
  obstacle(name: MethodName): string | undefined;
  subscribe(listener: (event: ClientEvent) => void): () => void;
  close(): Promise<void>;
}
