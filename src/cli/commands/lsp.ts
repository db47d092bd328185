import { EXIT, type Command } from '../command';

export const lsp: Command = {
  name: 'lsp',
  summary: 'The language server, on standard input and output',
  options: {
    stdio: { help: 'Accepted because editors pass it; it changes nothing' },
    clientProcessId: { value: 'PID', help: 'End when this process does' },
  },
  async run() {
    const { startStdioServer } = await import('../../server/stdio');
    startStdioServer();
    return EXIT.done;
  },
};
