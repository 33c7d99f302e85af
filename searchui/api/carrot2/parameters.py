"""Carrot2's algorithms with the parameters that each accepts, and the check of a request's.

A rule is a `Number`, a type, a set of names, a list holding its items' rule, or a dict of rules.
"""

import math
from typing import Any, NamedTuple

from searchui.api.errors import ApiError


class Number(NamedTuple):
    least: float = -math.inf
    most: float = math.inf
    whole: bool = False


class Algorithm(NamedTuple):
    count_key: str
    default_count: int
    labels: int  # for each cluster
    rules: dict[str, Any]


def _whole(least: float = -math.inf, most: float = 2**31 - 1) -> Number:
    return Number(least, most, whole=True)


_SHARE = Number(0, 1)
_SWITCH = {"enabled": bool}
_FILTERS = [{"exact": [str], "glob": [str], "regexp": [str]}]
_PREPROCESSING = {"wordDfThreshold": _whole(1, 100)}
_COMMON = {
    "queryHint": str,
    "preprocessing": _PREPROCESSING,
    "dictionaries": {"wordFilters": _FILTERS, "labelFilters": _FILTERS},
}
_MATRICES = {
    "matrixBuilder": {
        "boostFields": [str],
        "boostedFieldWeight": Number(0, 10),
        "maxWordDf": _SHARE,
        "maximumMatrixSize": _whole(5000),
        "termWeighting": {
            "@type": {"LogTfIdfTermWeighting", "LinearTfIdfTermWeighting", "TfTermWeighting"}
        },
    },
    "matrixReducer": {
        "factorizationFactory": {
            "@type": {
                "NonnegativeMatrixFactorizationEDFactory",
                "NonnegativeMatrixFactorizationKLFactory",
                "LocalNonnegativeMatrixFactorizationFactory",
                "KMeansMatrixFactorizationFactory",
                "PartialSingularValueDecompositionFactory",
            },
            "factorizationQuality": {"LOW", "MEDIUM", "HIGH"},
        }
    },
}
_LINGO = {
    **_COMMON,
    **_MATRICES,
    "desiredClusterCount": _whole(2, 100),
    "scoreWeight": _SHARE,
    "preprocessing": {
        **_PREPROCESSING,
        "phraseDfThreshold": _whole(1, 100),
        "documentAssigner": {"minClusterSize": _whole(1, 100), "exactPhraseAssignment": bool},
        "labelFilters": {
            "completeLabelFilter": {**_SWITCH, "labelOverrideThreshold": _SHARE},
            "genitiveLabelFilter": _SWITCH,
            "minLengthLabelFilter": {**_SWITCH, "minLength": _whole()},
            "numericLabelFilter": _SWITCH,
            "queryLabelFilter": _SWITCH,
            "stopLabelFilter": _SWITCH,
            "stopWordLabelFilter": _SWITCH,
        },
    },
    "clusterBuilder": {
        "clusterMergingThreshold": _SHARE,
        "phraseLabelBoost": Number(0, 10),
        "phraseLengthPenaltyStart": _whole(2, 8),
        "phraseLengthPenaltyStop": _whole(2, 8),
        "labelAssigner": {"@type": {"UniqueLabelAssigner", "SimpleLabelAssigner"}},
    },
}
_STC = {
    **_COMMON,
    "maxClusters": _whole(1),
    "scoreWeight": _SHARE,
    "maxBaseClusters": _whole(2),
    "minBaseClusterSize": _whole(2, 20),
    "minBaseClusterScore": Number(0, 10),
    "mergeThreshold": _SHARE,
    "maxPhrasesPerLabel": _whole(1),
    "maxWordsPerLabel": _whole(1),
    "maxPhraseOverlap": _SHARE,
    "mostGeneralPhraseCoverage": _SHARE,
    "optimalPhraseLength": _whole(1),
    "optimalPhraseLengthDev": Number(0.5),
    "singleTermBoost": Number(0),
    "documentCountBoost": Number(0),
    "ignoreWordIfInHigherDocsPercent": _SHARE,
    "mergeStemEquivalentBaseClusters": bool,
}
_K_MEANS = {
    **_COMMON,
    **_MATRICES,
    "clusterCount": _whole(2),
    "labelCount": _whole(1, 10),
    "maxIterations": _whole(1),
    "partitionCount": _whole(2, 10),
    "useDimensionalityReduction": bool,
}
ALGORITHMS = {
    "Bisecting K-Means": Algorithm("clusterCount", 25, 3, _K_MEANS),
    "Lingo": Algorithm("desiredClusterCount", 30, 1, _LINGO),
    "STC": Algorithm("maxClusters", 15, 3, _STC),
}
_KINDS: dict[type, type] = {set: str, list: list, dict: dict}
_TYPE_NAMES = {str: "a string", bool: "true or false", list: "an array", dict: "an object"}


def checked(value: Any, rule: Any, path: str = "parameters") -> Any:
    """Return the value without its nulls, which stand for the defaults."""
    if isinstance(rule, Number):
        return _checked_number(value, rule, path)
    _check_type(value, _KINDS.get(type(rule), rule), path)
    if isinstance(rule, set) and value not in rule:
        raise _wrong(path, f"one of {', '.join(sorted(rule))}")
    if isinstance(rule, list):
        return [checked(item, rule[0], path) for item in value if item is not None]
    if isinstance(rule, dict):
        rules = {"@type": str, **rule}
        if extra := [key for key in value if key not in rules]:
            raise ApiError(f"Unrecognized extra attributes with keys: {', '.join(extra)}", path)
        given = {key: item for key, item in value.items() if item is not None}
        return {key: checked(item, rules[key], f"{path}.{key}") for key, item in given.items()}
    return value


def _check_type(value: Any, kind: type, path: str) -> None:
    if type(value) is not kind:
        raise _wrong(path, _TYPE_NAMES[kind])


def _checked_number(value: Any, rule: Number, path: str) -> float:
    if type(value) not in (int, float) or (rule.whole and value % 1):
        raise _wrong(path, "an integer" if rule.whole else "a number")
    if value < rule.least:
        raise ApiError(f"Value must be >= {rule.least}: {value}", path)
    if value > rule.most:
        raise ApiError(f"Value must be <= {rule.most}: {value}", path)
    return int(value) if rule.whole else value


def _wrong(path: str, expected: str) -> ApiError:
    return ApiError(f"Value at key '{path.rpartition('.')[2]}' should be {expected}.", path)
