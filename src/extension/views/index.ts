import type { RegisterView } from '../app';
import { bufferDialects } from './buffer-dialects';
import { doctorReport } from './doctor-report';
import { impact } from './impact';
import { lineageTree } from './lineage-tree';
import { renderedSql } from './rendered-sql';
import { statusBar } from './status-bar';
import { tagReport } from './tag-report';
import { warehouseLens } from './warehouse-lens';
import { warehouseReports } from './warehouse-report';

export const ALL_VIEWS: readonly RegisterView[] = [
  statusBar,
  bufferDialects,
  lineageTree,
  impact,
  renderedSql,
  doctorReport,
  tagReport,
  warehouseLens,
  warehouseReports,
];
