"""AdminService's methods on skills."""

from citewell.rpc.calls import Servicer


class SkillMethods(Servicer):
    pass
