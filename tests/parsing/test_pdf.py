import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from citewell.errors import EmptyDocumentError, TooLargeError, UnreadableFileError
from citewell.ingest.parsers import Format, identify, limits, parse
from tests.support.files import pdf_bytes

PROSE = " ".join(["Orders can be returned within 30 days of delivery for a full refund."] * 5)


def read(data):
    return parse(data, identify(data, "a.pdf", ""))


def drawn(*pages):
    """The Markdown of pages made of (x, y, text), each with an optional font size."""
    canvas = Canvas(output := io.BytesIO())
    for page in pages:
        for x, y, text, *size in page:
            canvas.setFont("Helvetica", *size or [10])
            canvas.drawString(x, y, text)
        canvas.showPage()
    canvas.save()
    return [page.markdown for page in read(output.getvalue()).pages]


def test_wrapped_lines_are_rejoined_and_pages_numbered():
    document = read(pdf_bytes([f"{PROSE}\n\nAsk us.", "Second page."]))
    assert [(page.number, page.markdown) for page in document.pages] == [
        (1, f"{PROSE}\n\nAsk us."),
        (2, "Second page."),
    ]
    assert (document.title, document.warnings) == ("", ())


def test_words_spaced_only_by_offsets_stay_apart():
    canvas = Canvas(output := io.BytesIO())
    canvas.addLiteral("BT /F1 12 Tf 72 700 Td [(Refunds) -280 (t) 20 (ake) -280 (days)] TJ ET")
    canvas.save()
    assert read(output.getvalue()).pages[0].markdown == "Refunds take days"


def test_user_password_fails_and_owner_password_does_not():
    assert read(pdf_bytes(["Hello"], owner_password="owner")).pages[0].markdown == "Hello"
    locked = pdf_bytes(["Hello"], user_password="user")
    assert identify(locked, "a.pdf", "") is Format.PDF
    with pytest.raises(UnreadableFileError, match="password protected"):
        parse(locked, Format.PDF)


def test_image_only_file_names_the_missing_text_layer():
    with pytest.raises(EmptyDocumentError, match="no text layer"):
        read(pdf_bytes(["", ""]))


@pytest.mark.parametrize(
    ("pages", "named"), [(["A", "", "B"], "page 2."), (["", "A", "", "", ""], "pages 1, 3 to 5.")]
)
def test_scanned_pages_are_named_in_a_warning(pages, named):
    (warning,) = read(pdf_bytes(pages)).warnings
    assert f"no text layer on {named}" in warning


def test_columns_are_read_in_order_under_their_heading():
    lines = [f"and this is line {number} of one long paragraph" for number in range(24)]
    columns = [(72 + 240 * (n // 12), 700 - 12 * (n % 12), line) for n, line in enumerate(lines)]
    assert drawn([(72, 740, "Returns", 18), *columns]) == ["# Returns\n\n" + " ".join(lines)]


def test_hyphens_at_line_ends_go_unless_they_belong_to_the_word():
    lines = ["A long-term plan has a long-", "term price and free deliv-", "ery for everyone."]
    (page,) = drawn([(72, 700 - 12 * n, line) for n, line in enumerate(lines)])
    assert page == "A long-term plan has a long-term price and free delivery for everyone."


def test_table_drawn_by_columns_keeps_its_rows_and_its_header_on_the_next_page():
    def cells(rows):
        return [(72 + 99 * c, 700 - 14 * r, row[c]) for c in range(3) for r, row in enumerate(rows)]

    header = ["Plan", "Seats", "Price"]
    rows = [[f"Tier {number}", str(number), f"${number}9"] for number in range(24)]
    assert drawn(cells([header, *rows[:12]]), cells(rows[12:])) == [
        "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * 3, *part])
        for part in (rows[:12], rows[12:])
    ]


def test_running_header_is_kept_once_and_page_numbers_go():
    body = [(72, 700 - 12 * n, "some words") for n in range(4)]
    pages = drawn(*([(72, 800, "Acme manual"), *body, (300, 30, str(n))] for n in (1, 2, 3)))
    text = " ".join(["some words"] * 4)
    assert pages == [f"Acme manual\n\n{text}", text, text]


def test_too_many_pages_are_refused():
    canvas = Canvas(output := io.BytesIO())
    for _ in range(limits.MAX_PDF_PAGES + 1):
        canvas.showPage()
    canvas.save()
    with pytest.raises(TooLargeError, match="5,000 pages"):
        read(output.getvalue())
