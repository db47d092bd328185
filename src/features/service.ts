import type { Workspace } from '../workspace';
import type { Context, FileUris } from './context';
import { diagnostics, filesWithProblems } from './diagnostics';
import { fileStatus } from './file-status';
import { hover } from './hover';
import { acceptBreak } from './impact/accept';
import { fixes } from './impact/fixes';
import { ImpactSession } from './impact/session';
import { impactText } from './impact/text';
import { impactView } from './impact/view';
import { suppose, whatIfSubject } from './impact/what-if';
import { lenses } from './lenses';
import { definition } from './navigation/definition';
import { highlights } from './navigation/highlight';
import { references } from './navigation/references';
import { importOpenLineage, openLineage } from './openlineage';
import { outline } from './outline';
import { queryUpToCte } from './query-up-to-cte';
import { prepareRename, rename } from './rename/rename';
import { renderedSql } from './rendered-sql';
import { doctorReport } from './reports/doctor';
import { lineageReport } from './reports/lineage';
import { traceReport } from './reports/trace';
import { workspaceSymbols } from './symbols';
import { addLink, linkColumns, linkEnds } from './tags/add-link';
import { tagNames, tagsReport } from './tags/report';
import { tree } from './tree';
import { view } from './views';
import { warehouseStatus, warehouseTargets } from './warehouse';

export interface ServiceOptions {
  /** A scheduler indexes the workspace, and features answer from what it has reached. Reports still wait for all. */
  readonly background?: boolean;
  /** The client implements the protocol's commands. */
  readonly commands?: boolean;
}

/** Every feature, for one workspace. A feature is a function of a `Context` in a file of its own, and a line here. */
export class Service {
  readonly context: Context;

  readonly hover = this.feature(hover);
  readonly definition = this.feature(definition);
  readonly references = this.feature(references);
  readonly highlights = this.feature(highlights);
  readonly outline = this.feature(outline);
  readonly workspaceSymbols = this.feature(workspaceSymbols);
  readonly lenses = this.feature(lenses);
  readonly diagnostics = this.feature(diagnostics);
  readonly filesWithProblems = this.feature(filesWithProblems);
  readonly fileStatus = this.feature(fileStatus);
  readonly tree = this.feature(tree);
  readonly view = this.feature(view);
  readonly renderedSql = this.feature(renderedSql);
  readonly queryUpToCte = this.feature(queryUpToCte);
  readonly lineage = this.feature(lineageReport);
  readonly trace = this.feature(traceReport);
  readonly doctor = this.feature(doctorReport);
  readonly impactView = this.feature(impactView);
  readonly impactText = this.feature(impactText);
  readonly whatIfSubject = this.feature(whatIfSubject);
  readonly suppose = this.feature(suppose);
  readonly fixes = this.feature(fixes);
  readonly acceptBreak = this.feature(acceptBreak);
  readonly tags = this.feature(tagsReport);
  readonly tagNames = this.feature(tagNames);
  readonly linkEnds = this.feature(linkEnds);
  readonly linkColumns = this.feature(linkColumns);
  readonly addLink = this.feature(addLink);
  readonly prepareRename = this.feature(prepareRename);
  readonly rename = this.feature(rename);
  readonly openLineage = this.feature(openLineage);
  readonly importOpenLineage = this.feature(importOpenLineage);
  readonly warehouseTargets = this.feature(warehouseTargets);
  readonly warehouseStatus = this.feature(warehouseStatus);

  constructor(workspace: Workspace, uris: FileUris, { background = false, commands = false }: ServiceOptions = {}) {
    let indexed = !background;
    this.context = {
      ...uris,
      workspace,
      impact: new ImpactSession(workspace),
      commands,
      graph: () => (background ? workspace.graphSoFar() : workspace.graph()),
      indexing: () => {
        const { done, total } = workspace.progress();
        // Files that an edit has made stale are still in the graph, so only the first pass counts.
        indexed ||= done === total;
        return !indexed;
      },
    };
  }

  private feature<Params extends unknown[], Result>(
    run: (context: Context, ...params: Params) => Result,
  ): (...params: Params) => Result {
    return (...params) => run(this.context, ...params);
  }
}
