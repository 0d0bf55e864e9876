"""What a server lends to its skills."""

from dataclasses import dataclass

from citewell.embeds.gallery import Gallery
from citewell.embeds.sandbox.protocol import Sandbox
from citewell.outbound.addresses import AddressGuard
from citewell.settings import Settings


@dataclass(frozen=True)
class Environment:
    settings: Settings
    guard: AddressGuard
    sandbox: Sandbox
    gallery: Gallery
