import { projectInfo } from '../../dbt';
import type { DoctorItem, DoctorSection } from '../../protocol';
import { groupBy } from '../../support/collections';
import { count, shortList } from '../../support/words';
import { countAssets, distinctNames, inPipeline, neighbours } from '../assets';
import type { Context } from '../context';

type Heading = Omit<DoctorSection, 'items'>;

const NOT_UNDERSTOOD: Heading = {
  id: 'not-understood',
  title: 'SQL that was not understood',
  severity: 'warning',
  remedy:
    'Check the dialect that each file is read in. If the SQL is valid in that dialect, the fault is ours: please report it.',
};
const RUN_TIME: Heading = { id: 'run-time', title: 'Known only at run time', severity: 'info' };
const CYCLES: Heading = { id: 'cycles', title: 'Cycles', severity: 'warning' };
const ERRORS: Heading = { id: 'errors', title: 'Errors in the project', severity: 'error' };
const WARNINGS: Heading = { id: 'warnings', title: 'Warnings', severity: 'warning' };

/** What keeps the lineage from being complete. */
export function gapSections(context: Context): DoctorSection[] {
  return [
    ...problemSections(context),
    faults(context),
    dbtSetUp(context),
    unknownColumns(context),
    warehouseNotices(context),
  ];
}

function problemSections({ workspace }: Context): DoctorSection[] {
  const groups = groupBy(workspace.problems(), ({ code, severity }) => {
    if (code === 'syntax' || code === 'unsupported') return NOT_UNDERSTOOD;
    if (code === 'dynamic') return RUN_TIME;
    if (code === 'cycle') return CYCLES;
    return severity === 'error' ? ERRORS : WARNINGS;
  });
  return [...groups].map(([heading, problems]) => ({
    ...heading,
    items: problems.map(({ file, line, message }) => ({ file, line, message })),
  }));
}

function faults({ workspace }: Context): DoctorSection {
  const items = workspace.files().flatMap((file) => {
    const summary = workspace.summary(file);
    const proven = summary?.kind === 'virtual' ? [] : (summary?.faults ?? []);
    return proven
      .filter(({ code, guessed }) => code !== 'missing-ref' && !guessed)
      .map(({ line, message }) => ({ file, line, message }));
  });
  const remedy = 'Mend the statement, or the definition that it was checked against if that is out of date.';
  return { id: 'faults', title: 'Statements that do not match their tables', severity: 'warning', remedy, items };
}

function dbtSetUp({ workspace }: Context): DoctorSection {
  const items = workspace.dbtRoots().flatMap((root): DoctorItem[] => {
    const { name, missingPackages, target } = projectInfo(workspace.dbt, root);
    const file = root ? `${root}/dbt_project.yml` : 'dbt_project.yml';
    const packages = {
      file,
      message: `${name} lacks ${count(missingPackages.length, 'package')}: ${shortList(missingPackages, 8)}.`,
      remedy: 'Run dbt deps. Until then, the columns that their macros make are not known.',
    };
    const profile = {
      file,
      message: `No profile was found for ${name}, so its warehouse is taken to be ${target.type} and its database and schema names are stand-ins.`,
      remedy: 'Put profiles.yml in the project or in ~/.dbt, or set the dialect.',
    };
    return [...(missingPackages.length > 0 ? [packages] : []), ...(target.origin === 'guess' ? [profile] : [])];
  });
  return { id: 'dbt', title: 'dbt set-up', severity: 'info', items };
}

/** The most read first, since describing those mends the most. */
function unknownColumns({ workspace }: Context): DoctorSection {
  const graph = workspace.graph();
  const nameOf = distinctNames(graph);
  const items = [...graph.ids()]
    .flatMap((id) => graph.asset(id) ?? [])
    .filter(
      ({ id, open, defined }) =>
        (open !== undefined || !defined) && inPipeline(graph, id) && graph.upstream(id).length === 0,
    )
    // A missing ref is listed as an error.
    .filter(({ id }) => !id.startsWith('missing:'))
    .map((asset) => ({ asset, readers: neighbours(graph, asset.id, 'downstream') }))
    .filter(({ readers }) => readers.length > 0)
    .sort((a, b) => b.readers.length - a.readers.length || a.asset.name.localeCompare(b.asset.name))
    .map(({ asset, readers }) => ({
      ...asset.place,
      message: `${nameOf(asset)}, read by ${countAssets(graph, readers)}`,
    }));
  const remedy =
    'Add their DDL to the project, name a schema file, run "headwater sync", or for dbt sources run "dbt docs generate".';
  return { id: 'unknown-columns', title: 'Tables whose columns are not all known', severity: 'info', remedy, items };
}

function warehouseNotices({ workspace }: Context): DoctorSection {
  const items = workspace
    .snapshots()
    .flatMap(({ connection, notices }) =>
      notices
        .filter(({ kind }) => kind !== 'lag')
        .map(({ message, remedy }) => ({ message: `${connection.id}: ${message}`, remedy })),
    );
  return { id: 'warehouse', title: 'What the warehouse did not tell', severity: 'warning', items };
}
