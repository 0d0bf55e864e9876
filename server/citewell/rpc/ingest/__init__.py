"""IngestService, with a module for each group of its methods."""

from citewell.rpc.ingest.documents import DocumentMethods
from citewell.rpc.ingest.search import SearchMethods
from citewell.rpc.ingest.sources import SourceMethods
from citewell.rpc.ingest.tags import TagMethods
from citewell.rpc.ingest.watch import WatchMethods
from citewell.v1.ingest_service_pb2_grpc import IngestServiceServicer


class IngestService(
    WatchMethods, DocumentMethods, SourceMethods, TagMethods, SearchMethods, IngestServiceServicer
):
    pass
