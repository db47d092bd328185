import { lowerCase } from '../support/intern';
import type * as tree from '../syntax/tree';

function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

const AGGREGATES = words(`
  any_value approx_count_distinct approx_distinct approx_most_frequent approx_percentile approx_percentile_accumulate
  approx_quantile approx_quantiles approx_set approx_top_count approx_top_k approx_top_sum approximate_count_distinct
  arbitrary arg_max arg_min argmax argmin array_agg array_concat_agg array_union_agg array_unique_agg arrayagg avg
  bit_and bit_or bit_xor bitand_agg bitor_agg bitxor_agg bitmap_construct_agg bool_and bool_or booland_agg boolor_agg
  boolxor_agg checksum checksum_agg collect_list collect_set corr count count_big count_if countif covar_pop covar_samp
  entropy every first geometric_mean group_concat hash_agg histogram histogram_numeric hll hll_accumulate hll_combine
  hll_sketch_agg hll_union_agg json_agg json_arrayagg json_group_array json_group_object json_object_agg json_objectagg
  jsonb_agg jsonb_object_agg kurtosis last list listagg logical_and logical_or map_agg map_union max max_by mean median
  min min_by minhash mode multimap_agg object_agg percentile percentile_approx percentile_cont percentile_disc product
  quantile quantile_cont quantile_disc range_agg reduce_agg regr_avgx regr_avgy regr_count regr_intercept regr_r2
  regr_slope regr_sxx regr_sxy regr_syy skew skewness st_union_agg std stddev stddev_pop stddev_samp stdev stdevp
  string_agg sum try_avg try_sum var var_pop var_samp variance variance_pop variance_samp varp xmlagg`);

/** Common functions that are certainly not aggregates. Of a name in neither list, nothing is assumed. */
const SCALARS = words(`
  abs ceil ceiling coalesce concat concat_ws date date_add date_diff date_part date_trunc dateadd datediff div0 exp
  extract floor greatest if iff ifnull iif initcap isnull least left length ln lower lpad ltrim md5 mod month nullif nvl
  power regexp_replace replace right round rpad rtrim safe_divide sign split_part sqrt substr substring to_char to_date
  to_timestamp trim trunc upper year`);

/** Functions whose first argument is a test. */
const TESTS_FIRST = words('if iff iif nvl2 count_if countif');

/** Functions for which `*` means the row's existence, not its columns. */
const COUNTS = words('count count_big');

export function functionName(call: tree.Call): string {
  return lowerCase(call.name[call.name.length - 1]?.text ?? '');
}

/** A function that is not listed still shows itself by syntax that only an aggregate takes. */
export function isAggregate(call: tree.Call, name = functionName(call)): boolean {
  return AGGREGATES.has(name) || call.filter !== undefined || (!call.over && call.distinct === true);
}

export function isScalar(call: tree.Call): boolean {
  return call.name.length === 1 && SCALARS.has(functionName(call));
}

export function takesNumbers(name: string): boolean {
  return name === 'sum' || name === 'avg' || name === 'round' || name === 'abs';
}

export function countsRows(name: string): boolean {
  return COUNTS.has(name);
}

/** Whether an argument chooses between values rather than supplying one. */
export function isTestArgument(name: string, position: number, count: number): boolean {
  if (TESTS_FIRST.has(name)) return position === 0;
  // DECODE(subject, search, result, …, default); with two arguments it converts bytes.
  return name === 'decode' && count > 2 && (position === 0 || (position % 2 === 1 && position < count - 1));
}
