import type { Command } from '../app';
import { addLineageLink } from './add-lineage-link';
import { copyQueryUpToCte } from './copy-query-up-to-cte';
import { doctor } from './doctor';
import { exportLineage } from './export-lineage';
import { acceptBreak, copyDbtSelector, copyImpactReport, endWhatIf, showImpact, whatIf } from './impact';
import { exportOpenLineage, importOpenLineage, publishLineage } from './openlineage';
import { openSample } from './open-sample';
import { pickDialect } from './pick-dialect';
import { pickTarget } from './pick-target';
import { restartServer } from './restart-server';
import { revealLocation } from './reveal-location';
import { showGaps } from './show-gaps';
import { showLineage, showPipeline } from './show-lineage';
import { showLog } from './show-log';
import { showRenderedSql } from './show-rendered-sql';
import { exportTag, showTag } from './tags';
import { connectToWarehouse, disconnectWarehouse } from './connect-to-warehouse';
import { fetchFromWarehouse, syncWithWarehouse } from './fetch-from-warehouse';

export const ALL_COMMANDS: readonly Command[] = [
  showLineage,
  showPipeline,
  exportLineage,
  exportOpenLineage,
  importOpenLineage,
  publishLineage,
  copyQueryUpToCte,
  showRenderedSql,
  pickDialect,
  pickTarget,
  showGaps,
  doctor,
  showImpact,
  whatIf,
  endWhatIf,
  copyImpactReport,
  copyDbtSelector,
  acceptBreak,
  addLineageLink,
  showTag,
  exportTag,
  connectToWarehouse,
  disconnectWarehouse,
  fetchFromWarehouse,
  syncWithWarehouse,
  revealLocation,
  openSample,
  restartServer,
  showLog,
];
