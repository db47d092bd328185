/** Every model's columns, so that any model can read any other. */
const MEASURES = ['amount', 'tax', 'discount', 'cost', 'fee', 'weight', 'quantity', 'refund'];
const ATTRIBUTES = [
  'status',
  'channel',
  'region',
  'segment',
  'currency',
  'plan',
  'owner_name',
  'email',
  'country',
  'city',
];
const COLUMNS = ['id', 'customer_id', 'created_at', 'updated_at', ...ATTRIBUTES, ...MEASURES];
const LAYERS = 8;
const MODELS_PER_FOLDER = 25;

const MACROS = `
{% macro to_dollars(column, scale=2) %}round({{ column }} / 100.0, {{ scale }}){% endmacro %}
{% macro tidy(column) %}{{ return(adapter.dispatch('tidy')(column)) }}{% endmacro %}
{% macro default__tidy(column) %}lower(trim(cast({{ column }} as {{ dbt.type_string() }}))){% endmacro %}
{% macro columns_except(relation, left_out, prefix) %}
  {% set kept = [] %}
  {% for column in adapter.get_columns_in_relation(relation) if column.name | lower not in left_out %}
    {% do kept.append(prefix ~ '.' ~ column.name) %}
  {% endfor %}
  {{ return(kept | join(', ')) }}
{% endmacro %}`;

export function modelPath(index: number): string {
  return `models/area_${Math.floor(index / MODELS_PER_FOLDER)}/model_${index}.sql`;
}

/**
 * A dbt project in eight layers, each model reading two of the layer before. Models have 22 columns and about 45 lines,
 * with CTEs, stars, loops and macros, and one in five has two tests and a documented column.
 */
export function generateProject(models: number): Record<string, string> {
  const width = Math.ceil(models / LAYERS);
  const files: Record<string, string> = {
    'dbt_project.yml': 'name: generated\nprofile: generated\nvars: {since: 2020}\n',
    'profiles.yml': 'generated: {target: dev, outputs: {dev: {type: snowflake, database: analytics, schema: core}}}\n',
    'macros/shared.sql': MACROS,
  };
  let seed = 1;
  const random = (below: number): number => (seed = (seed * 48_271) % 2_147_483_647) % below;
  for (let index = 0; index < models; index++) {
    const layerBefore = (Math.floor(index / width) - 1) * width;
    const near = layerBefore + (index % width);
    // A twentieth of the models are dimensions, which everything joins.
    const dimension = layerBefore + random(Math.ceil(width / 20));
    files[modelPath(index)] = index < width ? stagingModel(index) : martModel(index, near, dimension);
    if (index < width) files[`seeds/raw_${index}.csv`] = `${COLUMNS.join(',')}\n`;
    if (index % 5 > 0) continue;
    const properties = modelPath(index).replace(/model_\d+\.sql$/, 'schema.yml');
    files[properties] = `${files[properties] ?? 'models:\n'}  - name: model_${index}
    columns:
      - name: id
        description: The key.
        tests: [unique, not_null]\n`;
  }
  return files;
}

function stagingModel(index: number): string {
  return `with source as (
    select * from {{ ref('raw_${index}') }}
),

renamed as (
    select
        id,
        customer_id,
        cast(created_at as timestamp) as created_at,
        coalesce(updated_at, created_at) as updated_at,
${ATTRIBUTES.map((name) => `        {{ tidy('${name}') }} as ${name},`).join('\n')}
${MEASURES.map((name) => `        {{ to_dollars('${name}') }} as ${name}`).join(',\n')}
    from source
    where id > 0
)

select * from renamed
`;
}

function martModel(index: number, facts: number, dimension: number): string {
  const attributes =
    index % 4 === 0
      ? `        {{ columns_except(ref('model_${facts}'), measures + ['status'], 'facts') }},`
      : COLUMNS.filter((name) => name !== 'status' && !MEASURES.includes(name))
          .map((name) => `        facts.${name},`)
          .join('\n');
  return `{{ config(materialized='${index % 3 === 0 ? 'table' : 'view'}', tags=['area_${index % 40}']) }}
{% set measures = ${JSON.stringify(MEASURES)} %}

with facts as (
    select * from {{ ref('model_${facts}') }}
    where id > 0 and year(created_at) >= {{ var('since') }}
),

per_customer as (
    select
        customer_id,
        {% for measure in measures %}
        sum({{ measure }}) as total_{{ measure }},
        {% endfor %}
        max(updated_at) as last_seen
    from {{ ref('model_${dimension}') }}
    group by 1
),

joined as (
    select
${attributes}
        case when per_customer.last_seen > facts.updated_at then 'stale' else facts.status end as status,
        {% for measure in measures %}
        facts.{{ measure }} / nullif(per_customer.total_{{ measure }}, 0) as {{ measure }}{{ ',' if not loop.last }}
        {% endfor %}
    from facts
    left join per_customer on per_customer.customer_id = facts.customer_id
    qualify row_number() over (partition by facts.id order by facts.updated_at desc) = 1
)

select * from joined
`;
}
