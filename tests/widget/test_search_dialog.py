from playwright.sync_api import expect

from tests.widget.axe import violations
from tests.widget.driver import REFUND_QUESTION

BUTTON = '<main><h1>Shop</h1><button id="find">Find</button><input aria-label="Note"></main>'
SEARCH_CALL = "**/SearchSite"


def parts_of(page):
    dialog = page.locator("dialog.search")
    return dialog, dialog.get_by_role("combobox"), dialog.get_by_role("option")


def test_a_visitor_searches_by_keyboard_and_then_asks(shop, page, visit, script_tag):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    widget = visit(BUTTON + script_tag(attributes='data-mode="search"'))
    dialog, box, options = parts_of(page)
    expect(widget.launcher).to_have_accessible_name("Search")
    assert not [url for url in requested if "/static/" in url]
    widget.launcher.click()
    expect(dialog).to_contain_text("Search isn’t available")
    page.keyboard.press("Escape")

    shop.update(visitor_search_enabled=True)
    shop.add_text("Tea <img src=x>", "🍵 Sencha is steamed.", url=f"{page.url}#sencha")
    page.keyboard.press("Control+k")
    expect(box).to_be_focused()
    box.press_sequentially("refnud")
    expect(dialog.get_by_role("group", name="Returns").locator("mark")).to_have_text(
        ["Refunds", "refund"]
    )
    assert violations(page) == []
    box.press("ArrowUp")
    expect(options.last).to_have_attribute("aria-selected", "true")

    box.fill("sench")
    expect(options.first).to_contain_text("Tea <img src=x>")
    expect(options.first.locator("mark")).to_have_text("Sencha")
    box.press("Enter")
    page.wait_for_url("**#sencha*")
    expect(dialog).to_be_hidden()

    widget.call("search", REFUND_QUESTION)
    expect(options.first).to_contain_text("30 days")
    dialog.get_by_role("option", name="Ask the assistant").click()
    expect(widget.questions).to_contain_text(REFUND_QUESTION)
    widget.expect_outcome("quoted")
    expect(widget.launcher).to_have_accessible_name("Close chat")


def test_late_replies_and_failures_on_a_narrow_arabic_page(shop, page, visit, script_tag):
    shop.update(visitor_search_enabled=True)
    page.set_viewport_size({"width": 320, "height": 568})
    named = 'data-search-button="#find" data-search-shortcut="/" data-theme="dark"'
    visit(BUTTON + script_tag(attributes=named), lang="ar").launcher.wait_for()
    dialog, box, options = parts_of(page)
    page.get_by_label("Note").press("/")
    expect(page.get_by_label("Note")).to_have_value("/")
    with page.expect_response(SEARCH_CALL):
        page.locator("#find").click()

    held = []
    page.route(SEARCH_CALL, lambda route: route.continue_() if held else held.append(route))
    with page.expect_request(SEARCH_CALL):
        box.fill("refund")
    box.fill("quokka")
    expect(dialog.get_by_role("status")).to_contain_text("quokka")
    with page.expect_response(lambda response: response.request == held[0].request):
        held[0].continue_()
    assert violations(page) == []
    expect(options).to_have_count(1)

    page.route(SEARCH_CALL, lambda route: route.abort(), times=1)
    box.fill("refund")
    dialog.get_by_role("button", name="إعادة المحاولة").click()
    expect(options).to_have_count(2)
    assert violations(page) == []
    assert dialog.evaluate("dialog => dialog.scrollWidth") <= 320
    page.keyboard.press("Escape")
    expect(page.locator("#find")).to_be_focused()
    page.keyboard.press("/")
    expect(box).to_have_value("refund")
    expect(box).to_be_focused()
