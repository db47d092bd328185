import { createRequire } from 'node:module';
import { EXIT, type Command } from '../command';

export const lsp: Command = {
  name: 'lsp',
  summary: 'The language server, on standard input and output',
  options: {
    stdio: { help: 'Accepted because editors pass it; it changes nothing' },
    clientProcessId: { value: 'PID', help: 'End when this process does' },
  },
  run() {
    // The editor's own bundle. To import its source would make every other command load it, and run more slowly.
    process.argv.push('--stdio');
    createRequire(__filename)('./server.js');
    return EXIT.done;
  },
};
