export { analyzeSql } from './lineage/analyze-sql';
export type { Analysis, AnalyzedOutput, AnalyzedSource, AnalyzeOptions } from './lineage/analyze-sql';
