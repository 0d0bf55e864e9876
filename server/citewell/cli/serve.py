"""`citewell serve`."""

import asyncio

from citewell.cli import terminal
from citewell.cli.supervisor import open_instance, supervise
from citewell.settings import Settings


def serve(settings: Settings) -> None:
    with open_instance(settings) as instance:
        setup_link = instance.setup_link()

        async def announce() -> None:
            terminal.say(f"Citewell is listening on {instance.listener.local_url}", style="bold")
            if setup_link:
                terminal.say(
                    f"Open this link to create the owner's account. It works once:\n{setup_link}"
                )
            terminal.say("Ctrl-C stops Citewell.")

        asyncio.run(supervise(instance, announce))
