"""A text must not name a GPU model that is gone, unless it says so, and must not offer one that no pool has."""

import re
from collections.abc import Iterator, Sequence

from pooldocs.base.codes import Code
from pooldocs.base.findings import Finding
from pooldocs.base.regex import regex
from pooldocs.base.wording import listed
from pooldocs.check.allow import how_to_allow
from pooldocs.check.context import Text
from pooldocs.check.gpu_stock import Stock, not_known, title_of
from pooldocs.check.offers import Offers
from pooldocs.check.sections import WAS_RETIRED, is_about_elsewhere, sections_of
from pooldocs.pool import catalog
from pooldocs.pool.catalog import Designation
from pooldocs.pool.inventory import Pool
from pooldocs.tutorial import Document

_THEY_WENT = regex(rf"\b(?:they|these|this|it)\b[\w ]{{0,40}}?(?:{WAS_RETIRED.pattern})", re.IGNORECASE)


def _lacking(own: Sequence[Pool], pools: Sequence[Pool]) -> str:
    """Return the end of the sentence "This names it, and ..."."""
    return "no pool has one" if len(own) == len(pools) else f"pool {listed(own, 'or')} has none"


def _retirement_notices(prose: str) -> Iterator[tuple[int, Designation]]:
    """Yield the lines of each section whose heading names a GPU model, and which says that those nodes are gone."""
    for section in sections_of(prose):
        if (card := catalog.designation_of(section.heading[:200])) and _THEY_WENT.search(section.text):
            yield from ((line, card) for line in section.lines)


def _other_pools_nearby(document: Document, others: Sequence[Pool]) -> dict[int, Stock]:
    """Return, for each line of prose, the GPUs of the other pools that its section names."""
    nearby: dict[int, Stock] = {}
    for section in sections_of(document.prose) if others else ():
        if named := [pool for pool in others if re.search(rf"(?i)\b{re.escape(pool.name)}\b", section.text)]:
            nearby |= dict.fromkeys(section.lines, Stock(named))
    in_code = {line for block in document.blocks for line in block}
    return {line: stock for line, stock in nearby.items() if line not in in_code}


def _stale_gpus(document: Document, own: Sequence[Pool], pools: Sequence[Pool]) -> list[Finding]:
    """`own` are the pools that it may be about."""
    mentions = catalog.cards_named(document.shown) if any(pool.hosts for pool in own) else []
    stock, offers, findings = Stock(own), Offers(document, mentions, pools), []
    notices = set(_retirement_notices(document.prose)) if mentions else set()
    nearby = _other_pools_nearby(document, [pool for pool in pools if pool not in own]) if mentions else {}
    sized = {(each.line, each.designation) for each in mentions if each.gib and not stock.cards_for(each)}
    for mention in dict.fromkeys(each for each in mentions if each.gib or (each.line, each.designation) not in sized):
        if (mention.line, mention.designation) in notices:
            continue
        cards, line = stock.cards_for(mention), document.lines[mention.line - 1]
        if any(card.is_in_service for card in cards) or is_about_elsewhere(mention.written, line, own, pools):
            continue
        is_known_to_be_gone = cards or stock.has_retired(mention)
        if not is_known_to_be_gone and (
            stock.has_unlisted(mention)
            or stock.is_cut_short(mention, line)
            or not (document.is_template or mention in offers)
            or (mention.line in nearby and nearby[mention.line].cards_for(mention))
        ):
            continue
        if unknown := [gpu for gpu in stock.unknown_cards_for(mention) if gpu.is_in_service]:
            findings.append(
                Finding(
                    Code.NOT_CHECKED,
                    document.path,
                    mention.line,
                    *not_known(mention, unknown),
                    subject=title_of(mention),
                )
            )
            continue
        why = f"which is excluded ({cards[0].exclude})" if cards else f"and {_lacking(own, pools)}"
        message = f"This names {title_of(mention)}, {why}."
        advice = " Print it from `pool.models`." if document.is_template else ""
        fix = f"{stock.nearest(mention)}{advice} {how_to_allow(Code.STALE_MODEL)}"
        findings.append(
            Finding(
                Code.STALE_MODEL,
                document.path,
                mention.line,
                message,
                fix,
                subject=title_of(mention),
                kind="excluded" if cards else "absent",
            )
        )
    return findings


def check(text: Text) -> list[Finding]:
    return text.cache.call(_stale_gpus, text.document, tuple(text.pools), tuple(text.all_pools))
