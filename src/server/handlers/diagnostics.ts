import {
  DiagnosticSeverity,
  type Diagnostic as LspDiagnostic,
  type ServerCapabilities,
} from 'vscode-languageserver/node';
import type { Diagnostic } from '../../features';
import { filePathOf } from '../project-service';
import type { Server } from '../server';

const SEVERITIES: Readonly<Record<Diagnostic['severity'], DiagnosticSeverity>> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  info: DiagnosticSeverity.Information,
  hint: DiagnosticSeverity.Hint,
};

/** Publishes the open files' problems when typing pauses, and every file's once the index has caught up. */
export function publishDiagnostics(server: Server): ServerCapabilities {
  /** What was last sent for each file that has any. */
  const published = new Map<string, string>();

  const publish = (uri: string): void => {
    const { service, settings } = server.folders.of(uri);
    const diagnostics = settings.diagnostics.enabled ? service.diagnostics({ uri }).map(toLsp) : [];
    const sent = JSON.stringify(diagnostics);
    if (sent === (published.get(uri) ?? '[]')) return;
    if (diagnostics.length > 0) published.set(uri, sent);
    else published.delete(uri);
    const version = server.documents.get(uri)?.version;
    server.attempt('Sending problems', () => server.connection.sendDiagnostics({ uri, version, diagnostics }));
  };
  const publishAll = (uris: Iterable<string>): void => {
    for (const uri of new Set(uris)) server.attempt(`Finding the problems of ${uri}`, () => publish(uri));
  };

  server.on('paused', async () => {
    await server.ready;
    publishAll(server.documents.keys());
  });
  server.on('settled', () => {
    const troubled = server.folders
      .all()
      .flatMap(({ service, settings }) => (settings.diagnostics.enabled ? service.filesWithProblems() : []));
    // Clients spell one file's URI in several ways. The spelling in use is kept, or its problems would show twice.
    const known = [...server.documents.keys(), ...published.keys()];
    const files = new Set(known.map(filePathOf));
    publishAll([...known, ...troubled.filter((uri) => !files.has(filePathOf(uri)))]);
  });
  return {};
}

function toLsp({ severity, related, ...rest }: Diagnostic): LspDiagnostic {
  return { ...rest, severity: SEVERITIES[severity], relatedInformation: related && [...related], source: 'Headwater' };
}
