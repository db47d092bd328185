import type { Command } from '../app';

export const restartServer: Command = {
  id: 'headwater.restartServer',
  run: ({ server }) => server.restart(),
};
