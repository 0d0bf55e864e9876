"""AssetService."""

from importlib.metadata import version

from google.api.httpbody_pb2 import HttpBody

from citewell.rpc.calls import Context, header
from citewell.rpc.site import Asset, Site
from citewell.v1 import asset_service_pb2 as pb
from citewell.v1.asset_service_pb2_grpc import AssetServiceServicer

_PAGE_HEADERS = {
    "cache-control": "no-cache",
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "referrer-policy": "no-referrer",
}
_FILE_HEADERS = {"cache-control": "no-cache"}
_WIDGET_HEADERS = {
    "cache-control": "public, max-age=300",
    "access-control-allow-origin": "*",
    "cross-origin-resource-policy": "cross-origin",
}


class AssetService(AssetServiceServicer):
    def __init__(self, site: Site) -> None:
        self._site = site
        self._health = pb.Health(status="ok", version=version("citewell"))

    async def GetHealth(self, request: pb.GetHealthRequest, context: Context) -> pb.Health:
        return self._health

    async def GetWidgetScript(
        self, request: pb.GetWidgetScriptRequest, context: Context
    ) -> HttpBody:
        return await _send(context, self._site.file("widget.js"), _WIDGET_HEADERS)

    async def GetHomePage(self, request: pb.GetHomePageRequest, context: Context) -> HttpBody:
        return await _send(context, self._site.home_page, _PAGE_HEADERS)

    async def GetSetupPage(self, request: pb.GetSetupPageRequest, context: Context) -> HttpBody:
        return await _send(context, self._site.setup_page, _PAGE_HEADERS)

    async def GetStaticFile(self, request: pb.GetStaticFileRequest, context: Context) -> HttpBody:
        return await _send(context, self._site.file(request.name), _FILE_HEADERS)


async def _send(context: Context, asset: Asset, headers: dict[str, str]) -> HttpBody:
    # A weak tag, because Envoy's compressor drops strong ones.
    headers = {**headers, "etag": f'W/"{asset.digest}"'}
    unchanged = asset.digest in header(context, "if-none-match")
    if unchanged:
        headers["x-http-status"] = "304"
    await context.send_initial_metadata(tuple(headers.items()))
    return HttpBody(content_type=asset.content_type, data=b"" if unchanged else asset.data)
