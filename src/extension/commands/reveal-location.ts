import type { Location } from '../../protocol';
import type { Command } from '../app';

/** For tree rows. Its argument is a `Location`. */
export const revealLocation: Command = {
  id: 'headwater.revealLocation',
  run: ({ editors }, location) => editors.reveal(location as Location),
};
