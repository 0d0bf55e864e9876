"""Tells a page that now needs a sign-in from one that a firewall blocks temporarily."""

import re
from collections import Counter
from urllib.parse import urlsplit

from citewell.errors import PermissionDeniedError, UnavailableError
from citewell.outbound.response import Response
from citewell.outbound.urls import ROBOT_NAME, origin
from citewell.parsing.web import WebPage

# A page with this many characters of text is content, even if it has a sign-in form.
_FORM_TEXT = 700
# The same limit for a page that asks for a sign-in without a password field.
_NOTICE_TEXT = 250
_SEARCHED_BYTES = 1024**2
_BLOCK_BYTES = 32 * 1024

_BLOCK_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-sucuri-block", "x-vercel-mitigated")
_BLOCK_WORDS = re.compile(
    rb"rate.?limit|too many requests|firewall|captcha|(?:request|been|was|temporarily) blocked"
    rb"|cloudflare ray|incapsula|edgesuite|reference(?:&#32;| )(?:&#35;|#)|mod_?security|wordfence"
    rb"|unusual traffic|automated (?:access|requests|traffic)|bot (?:detect|protect)",
    re.I,
)
# Challenge pages also come with status 200, so only their exact words count.
_CHALLENGE = re.compile(
    rb"<title>\s{0,20}(?:just a moment|one moment, please|attention required! \| cloudflare"
    rb"|pardon our interruption|request rejected|checking your browser|ddos-guard"
    rb"|(?:human|bot) verification|making sure you.{1,6}re not a bot)[.!\s]{0,20}</title>"
    rb"|request unsuccessful\. incapsula incident",
    re.I,
)
_CHALLENGE_ADDRESS = re.compile(r"/(?:sg|show)?captcha(?:\.\w+)?/?$|/cdn-cgi/(?:l/chk|challenge)")

_SIGN_IN_ADDRESS = re.compile(
    r"/(?:wp-|service)?(?:log|sign)[-_]?(?:in|on)(?:\.\w+)?/?$|/sessions?/new$"
    r"|/(?:oauth2?|openid-connect)/(?:[\w.]{1,40}/){0,2}auth(?:orize)?$|/cdn-cgi/access/login/",
    re.I,
)
_SIGN_IN_HOST = re.compile(r"(?:login|signin|sso|auth|accounts)\.")
_SIGN_IN = (
    r"(?:log|sign)[ -]?(?:in|on)\b|anmeld|einlogg|connexion|connecte[rz]|inici\w+ (?:de )?sesi"
    r"|accedi|entrar|inloggen|logga in|zaloguj|войти|вход|ログイン|登录|登入|로그인"
)
_MENTIONS_SIGN_IN = re.compile(rf"{_SIGN_IN}|passwor[dt]|protected|members only", re.I)
_OPENS_WITH_SIGN_IN = re.compile(rf"[#\s]*(?:please )?(?:{_SIGN_IN})", re.I)
_DEMANDS_SIGN_IN = re.compile(
    r"(?:log(?:ged)?|sign(?:ed)?)[ -]?in to (?:continue\b|(?:view|see|read|access) this "
    r"(?:page|content|article|post))",
    re.I,
)
_AROUND_CONTENT = (b"header", b"nav", b"footer", b"aside", b"dialog", b"template")
_TAG = re.compile(rb"<(/?)(main|input|%b)(?=[\s>])([^<>]*)" % b"|".join(_AROUND_CONTENT))
_FIELD_TYPE = re.compile(rb"""\stype=["']?(\w+)""")


def check_reply(response: Response) -> None:
    """Raises if the server or its firewall refuses the crawler, or asks for a sign-in."""
    status = response.status
    if _is_block(response):
        raise UnavailableError(
            f"A firewall or a rate limit turned {ROBOT_NAME} away, with the status {status}. "
            "Allow it there, or raise the pause between requests."
        )
    if status in (401, 403):
        raise PermissionDeniedError(f"The server answered {status}: the page is not public.")
    if _leads_to_sign_in(response):
        raise behind_sign_in(response.location)


def behind_sign_in(location: str) -> PermissionDeniedError:
    address = location.partition("?")[0][:200]
    return PermissionDeniedError(f"It redirects to {address}, which asks for a sign-in.")


def has_password_field(response: Response) -> bool:
    return b"password" in _fields(response)


def is_sign_in_page(response: Response, page: WebPage) -> bool:
    """Detects a sign-in page. A form in a header, a dialog or a code sample does not count."""
    if page.text_length >= _FORM_TEXT or "```" in page.markdown:
        return False
    fields = _fields(response)
    if b"password" in fields:
        return not page.markdown or bool(_MENTIONS_SIGN_IN.search(f"{page.title} {page.markdown}"))
    asks_for_name = fields & {b"email", b"text"} and _OPENS_WITH_SIGN_IN.match(page.markdown)
    is_notice = asks_for_name or _DEMANDS_SIGN_IN.search(page.markdown)
    return page.text_length < _NOTICE_TEXT and bool(is_notice)


def _is_block(response: Response) -> bool:
    headers, opening = response.headers, response.body[:_BLOCK_BYTES]
    if response.location:
        return bool(_CHALLENGE_ADDRESS.search(response.location.partition("?")[0]))
    if any(name in headers for name in _BLOCK_HEADERS) or _CHALLENGE.search(opening):
        return True
    if response.status != 403:
        return False
    if "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0":
        return True
    # A sign-in form often has a captcha.
    return bool(_BLOCK_WORDS.search(opening)) and not has_password_field(response)


def _leads_to_sign_in(response: Response) -> bool:
    """Detects a redirect to a sign-in. A permanent one within the site may be a moved help page."""
    if not response.location:
        return False
    target = urlsplit(response.location)
    is_elsewhere = not response.location.startswith(f"{origin(response.url)}/")
    if is_elsewhere and target.query and _SIGN_IN_HOST.match(target.netloc):
        return True
    is_lasting = response.status in (301, 308) and not target.query
    return (is_elsewhere or not is_lasting) and bool(_SIGN_IN_ADDRESS.search(target.path))


def _fields(response: Response) -> set[bytes]:
    """Returns the types of the input fields in the page's main content."""
    html = response.body[:_SEARCHED_BYTES].lower()
    has_main = b"<main" in html
    open_tags: Counter[bytes] = Counter()
    types = set()
    for slash, name, attributes in _TAG.findall(html) if b"<input" in html else ():
        if name != b"input":
            open_tags[name] += -1 if slash else 1
        elif (open_tags[b"main"] or not has_main) and not any(map(open_tags.get, _AROUND_CONTENT)):
            types.add(given[1] if (given := _FIELD_TYPE.search(attributes)) else b"text")
    return types
