"""EmbedService, with a module for each group of its methods."""

from citewell.rpc.embeds.previews import PreviewMethods
from citewell.rpc.embeds.reading import ReadingMethods
from citewell.rpc.embeds.runs import RunMethods
from citewell.rpc.embeds.shares import ShareMethods
from citewell.rpc.embeds.watch import WatchMethods
from citewell.rpc.embeds.writing import WritingMethods
from citewell.v1.embed_service_pb2_grpc import EmbedServiceServicer


class EmbedService(
    ReadingMethods,
    WritingMethods,
    WatchMethods,
    ShareMethods,
    RunMethods,
    PreviewMethods,
    EmbedServiceServicer,
):
    pass
