import type { Service } from '../api/service.ts';
import type { OwnEnvironment } from './introduction.ts';
import type { Keyring } from './keyring.ts';
import type { Limits } from './protocol.ts';

/** What all of a gateway's connections share. */
export type Served = OwnEnvironment & { service: Service; keyring: Keyring; limits: Limits };
