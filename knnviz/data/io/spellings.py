"""Several spellings of one category."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from knnviz.data.categories import is_genotype, tidy

# A spelling with less than this share of its word's rows is a slip.
_RARE = 0.1


def common_spellings(counts: Mapping[str, int], merge_case: bool) -> tuple[dict[str, str], list[str]]:
    """What each stray spelling becomes, and the spellings kept apart because their case looks meant."""
    ranked = sorted(counts, key=lambda value: (-counts[value], len(value), value))
    groups = _groups(ranked, lambda value: tidy(value).casefold())
    cased = [group for group in groups if len(set(map(tidy, group))) > 1]
    apart = []
    if not merge_case and all(_deliberate(group, counts) for group in cased):
        apart = [value for group in cased for value in group]
        groups = _groups(ranked, tidy)
    return {stray: group[0] for group in groups for stray in group[1:]}, apart


def _groups(values: Iterable[str], key: Callable[[str], str]) -> list[list[str]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return [group for group in groups.values() if len(group) > 1]


def _deliberate(group: list[str], counts: Mapping[str, int]) -> bool:
    """Case carries meaning in genotypes and in short codes, but not in words."""
    word = tidy(group[0]).casefold()
    if is_genotype(word):
        return True
    short = sum(map(str.isalpha, word)) <= 2 and word not in ("no", "ja", "si", "ok")
    return short and counts[group[1]] >= _RARE * sum(counts[value] for value in group)
