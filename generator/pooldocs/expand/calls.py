"""`save`, `run` and `trouble`: the calls by which a page gives its reader steps."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any

from markupsafe import Markup

from pooldocs.base.findings import BadInput, Finding, Mistake
from pooldocs.base.wording import suggestion
from pooldocs.expand.snippets import Snippets
from pooldocs.expand.templating import calling_line
from pooldocs.inventory import Host
from pooldocs.languages.escaping import resolve_markdown, unmarked
from pooldocs.tutorial import Place, Role, Run, Save, Step, Trouble
from pooldocs.tutorial.walks import Walk

MAX_TIMEOUT = 24 * 3600
_ROLES: dict[str, Role] = {role: role for role in ("login", "manager", "workers", "gpu-workers", "everywhere")}
Where = str | Host | Iterable[str | Host]


def _texts(value: object, name: str) -> tuple[str, ...]:
    items = value if isinstance(value, list | tuple) else [value]
    texts = tuple("" if item is None else unmarked(str(item)) for item in items)
    if not all(text.strip() for text in texts):
        raise Mistake(f"`{name}` is empty, so it could never fail.", "Give the text that the output must hold.")
    return texts


def _reason(value: object) -> str:
    if not isinstance(value, str):
        raise Mistake("`untested` takes the reason, which the reader is shown.", 'Write untested="it needs ...".')
    return resolve_markdown(value).strip().rstrip(".")


class Calls:
    """Collects the steps of one rendering. A bad call is noted and skipped, so that a page shows all its mistakes."""

    def __init__(self, walk: Walk, snippets: Snippets, context: dict[str, Any]) -> None:
        self._walk, self._snippets, self._context = walk, snippets, context
        self.steps: list[Step] = []
        self.findings: list[Finding] = []

    def functions(self) -> dict[str, Callable[..., Markup]]:
        return {make.__name__: self._collecting(make) for make in (self.save, self.run, self.trouble)}

    def _collecting(self, make: Callable[..., Step]) -> Callable[..., Markup]:
        def call(*args: Any, **options: Any) -> Markup:
            try:
                self.steps.append(make(*args, **options))
                return Markup(f"\x04{len(self.steps) - 1}\x05")
            except TypeError:
                self._explain_arguments(make, args, options)
                raise
            except Mistake as mistake:
                self.findings.append(Finding(mistake.code, self._walk.page, calling_line(), str(mistake), mistake.fix))
            except BadInput as problem:
                self.findings += problem.findings
            return Markup()

        return call

    @staticmethod
    def _explain_arguments(make: Callable[..., Step], args: Any, options: dict[str, Any]) -> None:
        signature = inspect.signature(make)
        try:
            signature.bind(*args, **options)
        except TypeError as problem:
            odd = next((name for name in options if name not in signature.parameters), "")
            raise Mistake(
                f"{make.__name__}(): {problem}.", suggestion(odd, signature.parameters, "arguments")
            ) from None

    def _place(self, on: Where) -> Place:
        walk = self._walk
        if isinstance(on, str) and on in _ROLES:
            place = Place(_ROLES[on])
            if {"workers": walk.pool.hosts, "gpu-workers": walk.pool.cards}.get(on, True):
                return place
        elif on == "worker":
            if walk.worker:
                return Place("worker", (walk.worker.name,))
        elif names := tuple(map(str, [on] if isinstance(on, str | Host) else on)):
            for name in names:
                if name not in walk.pool.hosts.by_name:
                    fix = suggestion(name, [*_ROLES, "worker", *walk.pool.hosts.by_name], "places")
                    raise Mistake(f"Pool {walk.pool.name} has no host `{name}`.", fix)
            return Place("hosts", names)
        raise Mistake(f"Pool {walk.pool.name} has no such worker.", "Add `hosts` or `gpus` to the page's `needs`.")

    def _action(self, path: str, values: dict[str, Any] | None, on: Where, language: str | None) -> dict[str, Any]:
        snippet = self._snippets.get(str(path), self._context | (values or {}), language)
        if not snippet.text.strip():
            raise Mistake(f"{snippet.path} is empty here.", "Fill it in, or guard this call with {% if %}.")
        return {"snippet": snippet, "line": calling_line(), "place": self._place(on)}

    def save(
        self,
        path: str,
        *,
        on: Where = "login",
        admin: bool = False,
        live: bool = True,
        values: dict[str, Any] | None = None,
    ) -> Save:
        return Save(**self._action(path, values, on, None), admin=bool(admin), live=bool(live))

    def run(
        self,
        path: str,
        *,
        on: Where = "login",
        admin: bool = False,
        live: bool = True,
        values: dict[str, Any] | None = None,
        expect: object = (),
        exit: int = 0,
        untested: str = "",
        stuck: bool = False,
        timeout: int = 300,
        plot: str = "",
    ) -> Run:
        for name, number, lowest, highest in (("exit", exit, 0, 255), ("timeout", timeout, 1, MAX_TIMEOUT)):
            if type(number) is not int or not lowest <= number <= highest:
                raise Mistake(f"`{name}` is {number!r}.", f"Give a whole number from {lowest} to {highest}.")
        if untested and expect:
            raise Mistake("An `untested` step is not run, so nothing checks its `expect`.", "Remove one of the two.")
        return Run(
            **self._action(path, values, on, "shell"),
            admin=bool(admin),
            live=bool(live),
            expect=_texts(expect, "expect"),
            exit=exit,
            untested=_reason(untested),
            stuck=bool(stuck),
            timeout=timeout,
            plot=unmarked(str(plot)),
        )

    def trouble(
        self,
        symptom: str,
        *,
        look_for: str,
        fix: str,
        provoke: str | None = None,
        on: Where = "login",
        values: dict[str, Any] | None = None,
        untested: str = "",
    ) -> Trouble:
        (text,) = _texts([look_for], "look_for")
        run = None
        if provoke:
            run = Run(**self._action(provoke, values, on, "shell"), expect=(text,), live=False, stuck=True)
        return Trouble(
            symptom=resolve_markdown(str(symptom)),
            look_for=text,
            fix=resolve_markdown(str(fix)),
            line=calling_line(),
            provoke=run,
            untested="" if run else _reason(untested or "no snippet provokes it"),
        )
