import type { Command } from '../app';

export const showLog: Command = {
  id: 'headwater.showLog',
  run: ({ log }) => log.show(),
};
