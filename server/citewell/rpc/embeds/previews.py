"""The methods on previews of applications."""

from citewell.rpc.calls import Servicer


class PreviewMethods(Servicer):
    pass


class PreviewUsageMethods(Servicer):
    pass
