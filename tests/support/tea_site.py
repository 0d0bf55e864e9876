"""A tea shop's site with a table, code, pictures, a PDF, and schema.org data on its pages."""

import io
import json

from PIL import Image

from tests.support.files import pdf_bytes
from tests.support.site import Served, plain

HEAD_OFFICE = {
    "@type": "LocalBusiness",
    "name": "Heron Tea",
    "telephone": "+44 20 7946 0123",
    "address": {"streetAddress": "4 Wharf Road", "addressLocality": "London"},
}
TEAROOM = {
    "@type": "CafeOrCoffeeShop",
    "name": "Bath tearoom",
    "address": {"streetAddress": "12 Milsom Street", "addressLocality": "Bath"},
    "geo": {"latitude": "51.3838", "longitude": -2.3615},
    "openingHours": "Tu-Sa 10:00-17:00",
}
EVENTS = [
    {"@type": "FoodEvent", "name": "Oolong tasting", "startDate": "2031-05-04T18:00+01:00"},
    {"@type": "EducationEvent", "name": "Pottery class", "startDate": "2031-06-01"},
]
VIDEO = {
    "@type": "VideoObject",
    "name": "Whisking matcha",
    "contentUrl": "/whisking.mp4",
    "thumbnailUrl": "/poster.png",
    "duration": "PT1M30S",
}
TEAS = [(f"Lot {number}", f"Garden {number}", f"£{number + 3}") for number in range(1, 121)]
CODE = "curl https://tea.example/v1/orders \\\n  -H 'Authorization: Bearer KEY'"


def png(width, height):
    Image.radial_gradient("L").resize((width, height)).save(file := io.BytesIO(), "PNG")
    return Served(file.getvalue(), content_type="image/png")


def tea_page(title, body, *things):
    graph = json.dumps({"@context": "https://schema.org", "@graph": [HEAD_OFFICE, *things]})
    return f"""<!doctype html><title>{title}</title>
    <meta property="og:site_name" content="Heron Tea">
    <meta property="og:image" content="/logo.png"><meta property="og:image:alt" content="Heron Tea">
    <script type="application/ld+json">{graph}</script>
    <main><h1>{title}</h1>{body}<img src="/seal.png" alt="Order with confidence"></main>"""


def table(columns, rows):
    lines = ("".join(f"<td>{cell}</td>" for cell in row) for row in (columns, *rows))
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def pages():
    inner = {
        "/refunds": tea_page("Refunds", "<p>You can return any order within 30 days.</p>"),
        "/trade": tea_page("Trade", "<p>Send wholesale invoices to 4 Wharf Road in London.</p>"),
        "/plans": tea_page(
            "Subscriptions",
            "<p>You can pause a subscription whenever you travel.</p><h2>Prices</h2>"
            + table(["Plan", "Price a month"], [["Sipper", "£9"], ["Connoisseur", "£29"]]),
        ),
        "/lots": tea_page("Auction lots", table(["Lot", "Garden", "Reserve"], TEAS)),
        "/api": tea_page(
            "Developers",
            "<ol><li>Create a key.</li><li>List your orders with the API:"
            f'<pre><code class="language-bash">{CODE}</code></pre></li></ol>',
        ),
        "/teapots": tea_page(
            "Teapots",
            "<h2>Kyusu</h2><p>The kyusu teapot is red clay and has a side handle.</p>"
            '<img src="/kyusu.png" alt="A red kyusu teapot">'
            "<h2>Tetsubin</h2><p>The tetsubin kettle is black cast iron.</p>"
            '<img src="/missing.png" alt="A black tetsubin kettle">'
            "<h2>Care</h2><p>Never put unglazed clay in a dishwasher.</p>",
        ),
        "/bath": tea_page(
            "Visit us in Bath",
            "<p>Our tearoom is beside the abbey.</p><h2>Dogs</h2><p>Dogs are welcome inside.</p>",
            TEAROOM,
        ),
        "/events": tea_page(
            "Events",
            "<h2>Oolong tasting</h2><p>The next oolong tasting is on 4 May.</p>"
            "<h2>Pottery class</h2><p>Throw your own cup in June.</p>",
            *EVENTS,
        ),
        "/matcha": tea_page(
            "Matcha", "<p>Whisk matcha briskly in a zigzag until it foams.</p>", VIDEO
        ),
        "/warranty.pdf": plain(
            pdf_bytes(["Thank you for your purchase.", "Every samovar has a five year warranty."]),
            "application/pdf",
        ),
    }
    links = "".join(f'<a href="{path}">More</a>' for path in inner)
    pictures = {f"/{name}.png": png(300, 200) for name in ("logo", "seal", "poster")}
    front = tea_page("Heron Tea", f"<p>We sell loose tea.</p><nav>{links}</nav>")
    return {"/": front, **inner, **pictures, "/kyusu.png": png(2_400, 1_600)}
