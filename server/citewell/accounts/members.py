"""Sign-up and passwords."""

import functools
import re
import secrets
import threading
from dataclasses import dataclass

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError
from sqlmodel import Session, select

from citewell.checks import checked_text
from citewell.errors import (
    AlreadyExistsError,
    InvalidArgumentError,
    SignupClosedError,
    UnauthenticatedError,
)
from citewell.store.tables import Member, Organization

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 256

_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")
_hasher = PasswordHasher()  # argon2id, with the 64 MiB profile of RFC 9106.
_hashing = threading.Lock()  # A burst of logins must not cost 64 MiB each.


@dataclass(frozen=True)
class Applicant:
    """Made before the transaction, because hashing is slow."""

    email: str
    password_hash: str
    organization_name: str

    @classmethod
    def checked(cls, email: str, password: str, organization_name: str) -> "Applicant":
        email = normalized_email(email)
        if not _EMAIL.fullmatch(email):
            raise InvalidArgumentError("email must be an address such as you@example.com.")
        if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
            raise InvalidArgumentError(
                f"password must have {MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH} characters."
            )
        name = checked_text("organization_name", organization_name, max_length=200, required=True)
        with _hashing:
            return cls(email, _hasher.hash(password), name)


class Signups:
    def __init__(self, *, open_signup: bool) -> None:
        self._open = open_signup
        self.setup_token = secrets.token_urlsafe(24)

    def needs_setup(self, session: Session) -> bool:
        return not self._open and not _has_owner(session)

    def admit(self, session: Session, setup_token: str) -> None:
        if self._open:
            return
        if _has_owner(session):
            raise SignupClosedError(
                "This instance already has its owner, and sign-up is closed. Log in instead."
            )
        if not secrets.compare_digest(setup_token.encode(), self.setup_token.encode()):
            raise SignupClosedError(
                "The first sign-up needs the setup link that the server printed when it "
                "last started."
            )

    def register(self, session: Session, applicant: Applicant, setup_token: str) -> Member:
        self.admit(session, setup_token)
        if find_by_email(session, applicant.email):
            raise AlreadyExistsError("A member with this email exists already. Log in instead.")
        first = not _has_owner(session)
        # What `citewell demo` made before anyone signed up becomes the owner's.
        organization = home_organization(session) if first else Organization(name="")
        organization.name = applicant.organization_name
        session.add(organization)
        session.flush()
        member = Member(
            organization_id=organization.id,
            email=applicant.email,
            password_hash=applicant.password_hash,
            instance_owner=first,
        )
        session.add(member)
        session.flush()
        return member


def home_organization(session: Session) -> Organization:
    """The instance owner's organisation, which may be older than its owner."""
    organization = session.exec(select(Organization).order_by(Organization.id)).first()
    if organization is None:
        organization = Organization(name="Demo")
        session.add(organization)
        session.flush()
    return organization


def normalized_email(email: str) -> str:
    return checked_text("email", email, max_length=254, required=True).lower()


def find_by_email(session: Session, email: str) -> Member | None:
    return session.exec(select(Member).where(Member.email == email)).first()


def verify_password(member: Member | None, password: str) -> Member:
    """Takes as long for an unknown address as for a known one."""
    wrong = UnauthenticatedError("The email or the password is wrong.")
    try:
        with _hashing:
            _hasher.verify(member.password_hash if member else _decoy_hash(), password)
    except VerifyMismatchError:
        raise wrong from None
    if member is None:
        raise wrong
    return member


@functools.cache
def _decoy_hash() -> str:
    return _hasher.hash(secrets.token_urlsafe())


def _has_owner(session: Session) -> bool:
    return session.exec(select(Member.id).where(Member.instance_owner)).first() is not None
