import { UNSHARE } from '../../fixtures/go-offline.js';
import { succeeds } from './needs.ts';

export { goOffline } from '../../fixtures/go-offline.js';

export const canGoOffline = () =>
  succeeds(`command -v nsenter && PATH=$PATH:/usr/sbin:/sbin unshare ${UNSHARE.join(' ')} ip link set lo up`);
