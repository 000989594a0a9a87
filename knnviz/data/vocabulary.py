"""How strongly a column's name suggests that it is the target."""

import re

from knnviz.data.io.names import words

MARKER = 9.0
_ANSWER = 7.0
_OUTCOME = 5.0

_VOCABULARY = {
    # Words for the answer itself.
    MARKER: "cible label objetivo outcome survived target ziel 레이블 타겟",
    # Words that nearly always name it.
    _ANSWER: """
        attrited attrition churn churned clase class classe classes classification cultivar default defaulted
        diagnosis exited fraud fraudulent klasse left prognosis response result satisfaction sentiment spam species y
        """,
    # Events and amounts that tables are collected to predict, but that other tables have as features.
    _OUTCOME: """
        accepted admit admitted approved bankrupt bought buyer canceled cancellation cancelled cancer charges chd
        clicked cnt converted death demand deposit diabetes died disease dropout emissions expectancy expenses failure
        hired malignant marks medv mpg passed placed poisonous popularity precio preis preço price prices prix profit
        promoted purchase purchased quality qualität rating readmitted recurrence retained revenue salary sales
        strength stroke subscribed success survival tip variety wage wages winner yield 가격 품질
        """,
    3.5: "output status",
    # What is sometimes predicted.
    1.5: "amount category cost count decision fare grade income rent risk score sold type value",
    # What describes a row, and is seldom asked of it.
    -2.5: """
        age alter city color colour country county date day edad education ethnicity fold gender geschlecht hour
        jahr job lat latitude location lon long longitude marital married month occupation partition quarter race
        region season set sex sexe sexo source split state time week weekday year
        """,
}
_WEIGHTS = {word: weight for weight, listed in _VOCABULARY.items() for word in listed.split()}
_OUTCOMES = tuple(word for word, weight in _WEIGHTS.items() if weight == _OUTCOME and len(word) >= 5)
# Pairs that say more than either word.
_PHRASES = re.compile(
    r"(sales?|selling|sold) price|(house|home|property|market|total) val(ue)?|(final|exam|happiness) (score|grade)"
    r"|(loan|booking|approval|admission|placement) status"
)
# These say less in a longer name, such as `ticket_class`, `marital_status` or `offset_y`.
_IN_A_PHRASE = {"class": 0.4, "status": 0.4, "output": 0.4, "y": 0, "left": 0}


def subject_of(name: str) -> list[str]:
    """The words of a name, less a unit in brackets and the likes of `is` and `id`."""
    parts = words(re.sub(r"\s*[(\[].*", "", name) or name)
    return [word for word in parts if word not in ("id", "is", "has", "flag") and not word.isdigit()] or parts


def name_weight(subject: list[str]) -> float:
    """From 9 for `target`, through 0 for a name that says nothing, to under 0 for `age`."""
    if _PHRASES.fullmatch(" ".join(subject[-2:])):
        return (_ANSWER + _OUTCOME) / 2
    if len(subject) == 1 and subject[0] in _WEIGHTS:
        return _WEIGHTS[subject[0]]
    if len(subject) > 4:
        return 0
    weights = [
        _WEIGHTS.get(word, _OUTCOME * word.endswith(_OUTCOMES)) * _IN_A_PHRASE.get(word, 1)
        for word in subject
    ]
    # The last word says what a name is; another may only qualify it.
    return max(0.85 * weights[-1], 0.5 * max(weights)) if max(weights) > 0 else weights[-1]
