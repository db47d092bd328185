"""A dbt adapter that only compiles: it has no driver and opens no connection.

Every relation exists. Columns come from the JSON file in $STUB_COLUMNS (identifier -> names). A node that runs a
query, or fails, compiles to a comment that says so, rather than ending the run.
"""
import json
import os
from contextlib import contextmanager
from dataclasses import dataclass

from dbt.adapters.base import AdapterPlugin, available
from dbt.adapters.contracts.connection import AdapterResponse, Credentials
from dbt.adapters.sql import SQLAdapter, SQLConnectionManager
from dbt.compilation import Compiler
from dbt_common.exceptions import DbtRuntimeError

RUNS_QUERY = "STUB_RUNS_QUERY"
COLUMNS = json.load(open(os.environ["STUB_COLUMNS"])) if os.environ.get("STUB_COLUMNS") else {}


@dataclass
class StubCredentials(Credentials):
    type = property(lambda self: "stub")
    unique_field = property(lambda self: "stub")

    def _connection_keys(self):
        return ("database", "schema")


class StubConnections(SQLConnectionManager):
    TYPE = "stub"

    @classmethod
    def open(cls, connection):
        raise DbtRuntimeError(RUNS_QUERY)

    @classmethod
    def get_response(cls, cursor):
        return AdapterResponse(_message="OK")

    def cancel(self, connection):
        pass

    @contextmanager
    def exception_handler(self, sql):
        yield


class StubAdapter(SQLAdapter):
    ConnectionManager = StubConnections

    @classmethod
    def date_function(cls):
        return "now()"

    def list_relations_without_caching(self, schema_relation):
        return []

    @available.parse_none
    def get_relation(self, database, schema, identifier):
        return self.Relation.create(database, schema, identifier, type="table", quote_policy=self.config.quoting)

    @available.parse_list
    def get_columns_in_relation(self, relation):
        return [self.Column(name, "text") for name in COLUMNS.get(relation.identifier, [])]


compile_code = Compiler._compile_code


def compile_or_explain(self, node, manifest, extra_context=None):
    try:
        return compile_code(self, node, manifest, extra_context)
    except Exception as error:
        reason = RUNS_QUERY if RUNS_QUERY in str(error) else "STUB_FAILED " + " ".join(str(error).split())
        node.compiled_code = f"/* {reason} */ select 1"
        node.compiled = True
        return node


Compiler._compile_code = compile_or_explain

Plugin = AdapterPlugin(
    adapter=StubAdapter,
    credentials=StubCredentials,
    include_path=os.path.join(os.path.dirname(__file__), "..", "..", "include", "stub"),
)
