import type { AcceptParams, FileText, ImpactParams, ImpactView, WhatIfParams } from './impact';
import type { CursorParams, FileParams } from './location';
import type { OpenLineageExport, OpenLineageParams } from './openlineage';
import type { DoctorReport, LineageReport, TraceParams, TraceReport } from './reports';
import type { FileStatus, IndexStatus, TreeCursor, TreeItem } from './status';
import type { AddLinkParams, LinkEnd, TagName, TagsParams, TagsReport } from './tags';
import type { View } from './views';
import type { ViewRequest } from './views-messages';
import type { ProjectTargets, TargetParams, WarehouseStatus } from './warehouse';

interface Request<Params, Result> {
  readonly params: Params;
  readonly result: Result;
}

/** Client to server. Null means that there is nothing to say of that file or place. */
export interface Requests {
  'headwater/view': Request<ViewRequest, View>;
  'headwater/fileStatus': Request<FileParams, FileStatus | null>;
  /** The top rows for a file, or the children of a row. */
  'headwater/tree': Request<FileParams | TreeCursor, readonly TreeItem[]>;
  'headwater/renderedSql': Request<FileParams, string | null>;
  /** Runnable SQL for the CTE at the position. */
  'headwater/queryUpToCte': Request<CursorParams, { readonly name: string; readonly sql: string } | null>;
  /** These three answer once indexing has ended. */
  'headwater/doctor': Request<Record<string, never>, DoctorReport>;
  'headwater/lineage': Request<{ readonly uris?: readonly string[] }, LineageReport>;
  'headwater/trace': Request<TraceParams, TraceReport>;
  'headwater/impact': Request<ImpactParams, ImpactView>;
  'headwater/impactText': Request<ImpactParams, { readonly markdown: string; readonly rebuild?: string }>;
  /** The name of the column or table at the position. */
  'headwater/whatIfSubject': Request<CursorParams, string | null>;
  'headwater/whatIf': Request<WhatIfParams, ImpactView>;
  'headwater/acceptBreak': Request<AcceptParams, FileText>;
  'headwater/openLineage': Request<OpenLineageParams, OpenLineageExport>;
  /** headwater.yml with a file of events added. Null when it has that file already. */
  'headwater/importOpenLineage': Request<FileParams, FileText | null>;
  'headwater/tagNames': Request<TagsParams, readonly TagName[]>;
  'headwater/tags': Request<TagsParams, TagsReport>;
  'headwater/linkEnds': Request<TagsParams, readonly LinkEnd[]>;
  'headwater/linkColumns': Request<{ readonly uri?: string; readonly name: string }, readonly string[]>;
  'headwater/addLink': Request<AddLinkParams, FileText>;
  /** What to ask a warehouse about, once indexing has ended. Null when no folder is open. */
  'headwater/warehouseTargets': Request<TargetParams, ProjectTargets | null>;
  'headwater/warehouseStatus': Request<FileParams, WarehouseStatus | null>;
}

/** Server to client. */
export interface ServerNotifications {
  /** Indexing also reports through `$/progress`. */
  'headwater/indexStatus': IndexStatus;
  /** Edits, files or settings changed and have settled: ask again for whatever is on show. */
  'headwater/changed': Record<string, never>;
}

/** Client to server. */
export interface ClientNotifications {
  /** File watchers may leave out a folder that git ignores. */
  'headwater/snapshotWritten': { readonly project: string; readonly file: string };
  'headwater/trustChanged': { readonly trusted: boolean };
  /** The status bar's picker, for one buffer until it closes. Null goes back to the usual order. */
  'headwater/setDialect': { readonly uri: string; readonly dialect: string | null };
}
