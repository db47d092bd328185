import type { Snapshot } from './snapshot';

/** The warehouse consumers that a snapshot cannot know of, as sentences for a list of what was not checked. */
export function describeSnapshotGaps({ connection, fetchedAt, syncedAt, notices }: Snapshot): string[] {
  const { id } = connection;
  const sources = [...new Set(notices.filter(({ kind }) => kind !== 'lag').map(({ source }) => source))];
  return [
    syncedAt
      ? `Consumers in ${id} that are newer than its last sync (${syncedAt.slice(0, 10)}), or hidden from its role.`
      : `Consumers in ${id} of any table but those fetched (last on ${fetchedAt.slice(0, 10)}). \`headwater sync\` reads them all.`,
    ...(sources.length > 0
      ? [`What ${id} did not give in full: ${sources.join(', ')}. \`headwater doctor\` says why.`]
      : []),
  ];
}
