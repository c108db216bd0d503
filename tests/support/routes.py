"""The URL map, as a flat list."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from django.urls import URLResolver, get_resolver

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    view: Callable

    @property
    def parameters(self):
        return [name for _kind, name in PARAMETER.findall(self.pattern)]

    @property
    def access(self):
        """None unless a `page` decorator says."""
        return getattr(self.view, "access", None)

    @property
    def methods(self):
        return self.view.methods

    def fill(self, values):
        return "/" + PARAMETER.sub(lambda found: str(values[found[2]]), self.pattern)


def all_routes(patterns=None, prefix="", namespace=""):
    routes = []
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            routes += all_routes(each.url_patterns, pattern, f"{each.namespace}:" if each.namespace else namespace)
        else:
            routes.append(Route(namespace + (each.name or pattern), pattern, each.callback))
    return routes


def page_routes():
    return [route for route in all_routes() if route.access and not route.name.startswith("demo:")]
