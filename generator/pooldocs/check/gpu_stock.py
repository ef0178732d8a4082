"""Compares the GPU models that a text names with those that the pools have."""

import math
import re
from collections.abc import Iterator, Sequence

from pooldocs.base.wording import listed
from pooldocs.pool import catalog
from pooldocs.pool.catalog import Designation, Mention
from pooldocs.pool.inventory import Gpu, Pool

_SAME_SIZE = 0.12  # a card reports a little less than its name says


def _labels(pool: Pool) -> Iterator[str]:
    yield from pool.partitions.by_name
    yield from (name for alike in pool.identical_hosts for name in alike[0].features)


class Stock:
    """The GPUs of some pools."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        self._gpus = [kind.gpu for pool in pools for kind in pool.kinds]
        labels = {label for pool in pools for label in _labels(pool)}
        self._labelled = set(filter(None, map(catalog.designation_of, labels)))
        bare = (alike[0] for pool in pools for alike in pool.identical_hosts if not alike[0].cards)
        self._unlisted = {catalog.designation_of(name) for host in bare for name in (*host.partitions, *host.features)}
        self._retired = set(
            filter(None, (catalog.designation_of(name) for pool in pools for name in pool.retired.gpus))
        )

    def _spellings(self, gpu: Gpu) -> set[Designation]:
        """A site that calls its 2080 Ti `rtx2080` may do so in prose too."""
        own = catalog.designation_of(gpu.name)
        namesakes = {label for label in self._labelled if own and label.code == own.code}
        is_alone = len({catalog.designation_of(other.name) for other in self._gpus} & namesakes) == 0
        return set(filter(None, [own, catalog.designation_of(gpu.gres or ""), *(namesakes if is_alone else ())]))

    def cards_for(self, mention: Mention) -> list[Gpu]:
        """Return one GPU of each kind that the mention can mean, excluded ones too."""
        return [gpu for gpu in self._gpus if _may_mean(mention, self._spellings(gpu)) and _has_size(gpu, mention.gib)]

    def has_unlisted(self, mention: Mention) -> bool:
        """Tell whether a host without listed GPUs is labelled with the model, as where Slurm has no GRES."""
        return _may_mean(mention, set(filter(None, self._unlisted)))

    def is_cut_short(self, mention: Mention, line: str) -> bool:
        """Tell whether the mention is the start of a GPU type, as in a narrow column of `sinfo`."""
        types = (gpu.gres or "" for gpu in self._gpus)
        in_a_column = re.search(rf"(?<!\S)gpu:{re.escape(mention.written)}(?!\S)", line)
        return bool(in_a_column) and any(each.startswith(mention.written) for each in types)

    def has_retired(self, mention: Mention) -> bool:
        return _may_mean(mention, self._retired)

    def unknown_cards_for(self, mention: Mention) -> list[Gpu]:
        """Return one of each kind of GPU whose model is not known, and may be the one that is named."""
        named = set(catalog.names_for(mention.designation))

        def may_be(gpu: Gpu) -> bool:
            if gpu.type_facts.models:
                return bool(named.intersection(gpu.type_facts.models))
            cards = filter(None, map(catalog.find_card, named))
            return not gpu.capability or gpu.capability in (card.capability for card in cards)

        return [gpu for gpu in self._gpus if not gpu.is_named and may_be(gpu) and _has_size(gpu, mention.gib)]

    def nearest(self, mention: Mention) -> str:
        """Return a sentence that names the GPU in service that is most like it in generation and memory."""
        usable = [gpu for gpu in self._gpus if not gpu.exclude]
        gone = next(filter(None, map(catalog.find_card, catalog.names_for(mention.designation))), None)
        if not (usable and gone):
            return f"The GPUs are {listed(gpu.name for gpu in usable)}." if usable else "There is no GPU in service."

        def distance(gpu: Gpu) -> tuple[bool, bool, bool, float]:
            sizes = abs(math.log2(gpu.memory / gone.memory_mib)) if gpu.memory and gone.memory_mib else 1
            own = catalog.designation_of(gpu.name)
            is_other_model = not own or own.code != mention.designation.code
            return (
                is_other_model,
                gpu.is_amd,
                bool(gpu.instance),
                2 * sizes + abs((gpu.capability or 0) - gone.capability),
            )

        best = min(usable, key=distance)
        return f"The nearest GPU is {best.name}" + (f", type `{best.gres}`." if best.gres and best.is_named else ".")


def _may_mean(mention: Mention, models: set[Designation]) -> bool:
    meant = [mention.designation, *([Designation(mention.designation.code)] if mention.may_be_plural else [])]
    return any(one.fits(model) for one in meant for model in models)


def _has_size(gpu: Gpu, gib: int | None) -> bool:
    if gib is None or gpu.memory is None or gpu.instance:
        return True
    return math.isclose(gpu.memory / 1024, gib, rel_tol=_SAME_SIZE)


def not_known(mention: Mention, gpus: Sequence[Gpu]) -> tuple[str, str]:
    """Return the message and the fix for a name that only GPUs of unknown model can answer to."""
    hosts = listed((gpu.host for gpu in gpus), most=3)
    message = f"{title_of(mention)} is not checked: the model of the GPUs on {hosts} is not known."
    return message, "Run `pooldocs sync --probe --write`."


def title_of(mention: Mention) -> str:
    """Return one name for all spellings of a model, such as `RTX 8000` or `A100 40GB`."""
    code, grade = mention.designation.code, mention.designation.grade
    size = f" {mention.gib}GB" if mention.gib else ""
    if code.startswith("titan"):
        return f"TITAN {code.removeprefix('titan').upper()}"
    if not code.isdigit():
        return f"{code}{grade}".upper() + size
    names = " ".join(catalog.names_for(Designation(code, grade)) or [mention.written.upper()])
    line = next((line for line in ("RTX", "GTX", "GT") if line in names), "")
    words = {"pro": [line, "PRO", code], "quadro": ["Quadro", line, code]}.get(grade, [line, code, grade.title()])
    return " ".join(filter(None, words)) + size
