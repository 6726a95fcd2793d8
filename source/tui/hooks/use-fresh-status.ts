import { useEffect } from 'react';
import type { Interest } from '../data/statuses.ts';
import { useStatuses } from './use-store.ts';

/** Keeps these rows' status fresh for as long as they are on show. */
export function useFreshStatus(interest: Interest): void {
  const statuses = useStatuses();
  const wanted = JSON.stringify(interest);
  useEffect(() => {
    statuses.watch(JSON.parse(wanted));
    return () => statuses.watch({ visible: [], lively: [] });
  }, [statuses, wanted]);
}
