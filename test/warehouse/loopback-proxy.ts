import { once } from 'node:events';
import { createServer, request, type IncomingMessage } from 'node:http';
import { connect, type AddressInfo, type Socket } from 'node:net';
import { onTestFinished } from 'vitest';

export interface LoopbackProxy {
  /** With the port. */
  readonly host: string;
  /** The method and target of each request. */
  readonly seen: string[];
  readonly sockets: Set<Socket>;
}

/** A status to refuse with, or another way to misbehave. Nothing lets the request through. */
type Verdict = number | 'hang up' | 'stall' | undefined;

/** A proxy that takes every host for the loopback port `port`, so no name is ever looked up. It ends with the test. */
export async function serveProxy(
  port: number,
  judge: (request: IncomingMessage) => Verdict = () => undefined,
): Promise<LoopbackProxy> {
  const seen: string[] = [];
  const sockets = new Set<Socket>();
  const admits = (incoming: IncomingMessage): boolean => {
    seen.push(`${incoming.method} ${incoming.url}`);
    const verdict = judge(incoming);
    // As a proxy's error page may, it repeats what it was sent.
    const page = `Refused ${incoming.headers['proxy-authorization']}`;
    if (verdict === 'hang up') incoming.socket.end();
    else if (verdict === 'stall') incoming.socket.resume().on('end', () => incoming.socket.destroy());
    else if (verdict)
      incoming.socket.end(
        `HTTP/1.1 ${verdict} No\r\nconnection: close\r\ncontent-length: ${page.length}\r\n\r\n${page}`,
      );
    return verdict === undefined;
  };
  const server = createServer((incoming, response) => {
    if (!admits(incoming)) return;
    const { method, headers, url = '' } = incoming;
    const onward = request({ host: '127.0.0.1', port, method, headers, path: url.replace(/^http:\/\/[^/]+/, '') });
    onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)));
    incoming.pipe(onward).on('error', () => response.destroy());
  });
  server.on('connect', (incoming: IncomingMessage, socket: Socket) => {
    if (!admits(incoming)) return;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = connect(port, '127.0.0.1').on('error', () => socket.destroy());
    socket.on('close', () => onward.destroy());
    socket.pipe(onward).pipe(socket);
  });
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, seen, sockets };
}
