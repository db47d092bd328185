import { joined } from '../script/imports';
import type { CodeHost } from '../types';
import type { RouteFile } from './routes';

const NEXT_CONFIGS = ['next.config.js', 'next.config.mjs', 'next.config.ts'];
const ROOT_FILES = ['package.json', 'tsconfig.json', 'jsconfig.json', ...NEXT_CONFIGS];
const APP_FILE = /(?:^|\/)(route|page)\.[jt]sx?$/;
const PAGES_FILE = /(?:^|\/)pages\/.*\.[jt]sx?$/;
const NOT_A_PAGE = /^_(?:app|document|error)$/;

/** Tells which files are routes or pages. It remembers, so make one for each question. */
export class RouteFiles {
  private readonly routers = new Map<string, boolean>();

  constructor(private readonly host: CodeHost) {}

  at(path: string): RouteFile | undefined {
    const [app, pages] = [this.inApp(path), this.inPages(path)];
    // Either router may have a folder with the other's name, or a whole project within it.
    const isNested = app && pages && app.root.length > pages.root.length && this.holds(app.root, ROOT_FILES);
    return isNested ? app : (pages ?? app);
  }

  private inApp(path: string): RouteFile | undefined {
    const kind = APP_FILE.exec(path)?.[1] as RouteFile['kind'] | undefined;
    if (!kind) return undefined;
    // A project may itself be in a folder named `app`, and so may a page.
    const candidates = foldersNamed('app', path);
    const found = candidates.findLast(({ root }) => this.holds(root, ROOT_FILES)) ?? candidates[0];
    const inner = found?.below.slice(0, -1);
    if (!found || !inner || inner.some((folder) => folder.startsWith('_'))) return undefined;
    const segments = inner
      .filter((folder) => !/^\(.*\)$|^@/.test(folder))
      .map((folder) => folder.replace(/^(?:\(\.+\))+/, ''));
    return { path, kind, router: 'app', root: found.root, folder: found.folder, segments };
  }

  private inPages(path: string): RouteFile | undefined {
    if (!PAGES_FILE.test(path)) return undefined;
    const found = foldersNamed('pages', path.replace(/\.\w+$/, '')).findLast((each) => this.isPagesRouter(each));
    if (!found || NOT_A_PAGE.test(found.below.join('/'))) return undefined;
    const { root, folder, below } = found;
    const segments = below.at(-1) === 'index' ? below.slice(0, -1) : below;
    return { path, kind: segments[0] === 'api' ? 'route' : 'page', router: 'pages', root, folder, segments };
  }

  /** Many other frameworks have a `pages` folder. Next.js ignores the one in `src` when it has a router at the top. */
  private isPagesRouter({ root, folder }: Candidate): boolean {
    let isRouter = this.routers.get(folder);
    if (isRouter === undefined) {
      const [pages, app] = [joined(root, 'pages'), joined(root, 'app')];
      const atTop = (path: string): boolean =>
        path.startsWith(`${pages}/`) || (path.startsWith(`${app}/`) && APP_FILE.test(path));
      isRouter = this.usesNext(root) && (folder === pages || !this.host.files().some(atTop));
      this.routers.set(folder, isRouter);
    }
    return isRouter;
  }

  private usesNext(root: string): boolean {
    const manifest = this.host.read(joined(root, 'package.json')) ?? '';
    return /ependencies"\s*:\s*\{[^}]*"next"\s*:/.test(manifest) || this.holds(root, NEXT_CONFIGS);
  }

  private holds(folder: string, names: readonly string[]): boolean {
    return names.some((name) => this.host.read(joined(folder, name)) !== undefined);
  }
}

interface Candidate extends Pick<RouteFile, 'root' | 'folder'> {
  /** The rest of the path. */
  readonly below: readonly string[];
}

function foldersNamed(name: string, path: string): Candidate[] {
  const parts = path.split('/');
  return [...parts.slice(0, -1).keys()]
    .filter((index) => parts[index] === name)
    .map((index) => ({
      root: parts.slice(0, parts[index - 1] === 'src' ? index - 1 : index).join('/'),
      folder: parts.slice(0, index + 1).join('/'),
      below: parts.slice(index + 1),
    }));
}
