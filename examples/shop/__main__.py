"""Starts the shop."""

import argparse
import os
import sys
from contextlib import suppress

from examples.shop.orders import Orders
from examples.shop.web import Settings, Shop

_VARIABLES = "CITEWELL_URL", "SHOP_PUBLISHABLE_KEY", "SHOP_IDENTITY_SECRET", "SHOP_API_KEY"


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m examples.shop", description=f"Serves a shop. It reads {', '.join(_VARIABLES)}."
    )
    parser.add_argument("--port", type=int, default=8090)
    port = parser.parse_args().port
    if missing := [name for name in _VARIABLES if not os.environ.get(name)]:
        sys.exit(f"Set {', '.join(missing)} first, as docs/example-shop.md shows.")
    try:
        shop = Shop(Settings(*(os.environ[name] for name in _VARIABLES)), Orders(), port)
    except (OSError, OverflowError) as error:
        sys.exit(f"Port {port} cannot be used: {error}. Choose another with --port.")
    with shop, suppress(KeyboardInterrupt):
        print(f"The shop is at {shop.url}. Ctrl-C stops it.", flush=True)
        shop.serve_forever()


if __name__ == "__main__":
    main()
