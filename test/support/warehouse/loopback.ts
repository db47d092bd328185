import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';

export interface Request {
  readonly method: string;
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export interface Reply {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly json?: unknown;
  readonly text?: string;
}

export interface Loopback {
  readonly url: string;
  readonly port: number;
  readonly requests: Request[];
  close(): Promise<void>;
}

/** An HTTP server on a free loopback port. A handler that throws answers 500 with the reason. */
export async function serveLoopback(handle: (request: Request) => Reply | Promise<Reply>): Promise<Loopback> {
  const requests: Request[] = [];
  const server = createServer((incoming, response) => {
    const answer = async (): Promise<Reply> => {
      const { method = 'GET', url = '/', headers } = incoming;
      const bytes = await buffer(incoming);
      const body = (headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
      const request = { method, url: new URL(url, `http://${headers.host}`), headers, body };
      requests.push(request);
      return handle(request);
    };
    void answer()
      .catch((error: unknown): Reply => ({ status: 500, text: String(error) }))
      .then(({ status = 200, headers, json, text }) => {
        response.writeHead(status, {
          'content-type': json === undefined ? 'text/plain' : 'application/json',
          ...headers,
        });
        response.end(json === undefined ? text : JSON.stringify(json));
      });
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address() as AddressInfo;
  const close = (): Promise<void> => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(() => resolve()));
  };
  return { url: `http://127.0.0.1:${port}`, port, requests, close };
}
