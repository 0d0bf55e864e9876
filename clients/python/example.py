import os

from citewell_client import Citewell, api

with Citewell(os.environ["CITEWELL_URL"], os.environ["CITEWELL_API_KEY"]) as citewell:
    for event in citewell.chat.chat(api.ChatRequest(message="Can I return an order?")):
        if event.token is not None:
            print(event.token.text, end="", flush=True)
        elif event.citations is not None:
            print(*(f"\n[{it.number}] {it.title}" for it in event.citations.items))
        elif event.error is not None:
            raise SystemExit(event.error.message)
