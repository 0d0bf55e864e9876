"""EmbedService's method that runs code."""

from citewell.rpc.calls import StreamingServicer


class RunMethods(StreamingServicer):
    pass
