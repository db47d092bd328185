{% macro columns_except(relation, excluded) -%}
    {%- set names = [] -%}
    {%- for column in adapter.get_columns_in_relation(relation) if column.name not in excluded -%}
        {%- do names.append(column.name) -%}
    {%- endfor -%}
    {{ return(names | join(', ')) }}
{%- endmacro %}
