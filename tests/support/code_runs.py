"""A visitor's code embed that holds whatever program a test wants."""

import shutil
from dataclasses import dataclass
from textwrap import dedent

import pytest

from citewell.v1.code_run_pb2 import CodeRunLimit
from tests.support import shop
from tests.support.keyholder import ALL_ALLOWED, Answer, Keyholder

needs_bubblewrap = pytest.mark.skipif(not shutil.which("bwrap"), reason="It needs bubblewrap.")


def project_with_code(member, **settings):
    project = member.create_project(**ALL_ALLOWED, **settings)
    project.add_text("Developers", shop.DEVELOPERS)
    return project


class Run(Answer):
    def printed(self, is_error=False):
        return "".join(one.text for one in self.each("output") if one.is_error == is_error)

    @property
    def limit(self):
        return CodeRunLimit.Name(self["done"].limit).removeprefix("CODE_RUN_LIMIT_")


@dataclass
class Sample:
    chat: object
    id: str

    @classmethod
    def cited_in(cls, project, visitor_of=Keyholder):
        chat = visitor_of(project).chat().begin()
        return cls(chat, chat.results(chat.ask(shop.CODE_QUESTION))[1]["code"].id)

    def rewrite(self, source, language="python"):
        version = self.chat.latest(self.id).embed.version
        new = self.chat.encrypted(
            self.id, version + 1, "code", dedent(source), {"language": language}
        )
        self.chat.visitor.call(
            "ReviseEmbed", embed_id=self.id, expected_version=version, encrypted=new
        )
        return self

    def request(self):
        code = self.chat.latest(self.id)
        return {"embed_id": self.id, "expected_version": code.embed.version, "data_key": code.key}

    def run(self, **changes):
        return Run(self.chat.visitor.call("RunCode", **self.request() | changes))

    def children(self):
        return self.chat.children(self.id)
