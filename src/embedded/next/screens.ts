import { folderOf } from '../../support/paths';
import { EXTENSIONS, type Imports } from '../script/imports';
import type { CodeModule } from '../script/terms';
import type { CodeHost } from '../types';
import { Reach } from './reach';
import type { RouteFile } from './routes';

const PAGE_EXPORTS: Readonly<Record<RouteFile['router'], readonly string[]>> = {
  app: ['default', 'generateMetadata', 'generateStaticParams'],
  pages: ['default', 'getServerSideProps', 'getStaticProps', 'getStaticPaths'],
};
/** The members of a class that only Next.js or React calls. */
const LIFECYCLE = ['getInitialProps', 'getLayout', 'render', 'componentDidMount', 'componentDidUpdate'];

/** What showing a page can run. */
export function reachOfPage(page: RouteFile, module: CodeModule, imports: Imports): Reach {
  const reach = new Reach(imports);
  for (const part of [module, ...layoutsOf(page, imports.host)]) {
    for (const name of PAGE_EXPORTS[page.router]) reach.addExport(part, name);
    // As in `Page.getInitialProps = …`.
    if (page.router === 'pages') reach.addTopLevel(part);
  }
  if (page.router === 'pages') for (const name of LIFECYCLE) reach.addMember(name);
  reach.complete();
  return reach;
}

/** What a page is drawn inside is part of its screen. */
function layoutsOf({ path, router, folder: top }: RouteFile, host: CodeHost): CodeModule[] {
  const names = router === 'pages' ? [`${top}/_app`, `${top}/_document`] : [];
  if (router === 'app')
    for (let folder = folderOf(path); folder.length >= top.length; folder = folderOf(folder))
      names.push(`${folder}/layout`);
  return names.flatMap((name) => {
    const found = EXTENSIONS.slice(0, 4).find((end) => host.read(name + end) !== undefined);
    return (found && host.module(name + found)) || [];
  });
}
