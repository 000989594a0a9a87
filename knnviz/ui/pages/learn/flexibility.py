"""Lesson 3: small k, large k."""

from knnviz.analysis.lessons.flexibility import (
    MOST_K,
    REDRAWS,
    ROWS,
    Flexibility,
    Redraws,
    fit_sample,
    redraw,
)
from knnviz.figures.lessons.flexibility import flexibility_figure
from knnviz.ui.pages.learn import slide
from knnviz.ui.state import remember


def _render() -> None:
    stage, (first, second, third) = slide.layout(1, 1, 1)
    help = "How many neighbours vote in this map. A grey bar marks it on the error curves."
    left = first.slider("k on the left", 1, MOST_K, 1, help=help, **slide.remembered("left_k"))
    right = second.slider("k on the right", 1, MOST_K, MOST_K, help=help, **slide.remembered("right_k"))
    help = f"Draw {REDRAWS} new samples of {ROWS} points from the same mixture, and overlay their boundaries."
    again = third.toggle(f"Redraw the sample {REDRAWS} times", help=help, **slide.remembered("redraw"))
    fitted, ks = remember("lesson_sample", (), fit_sample), (left, right)
    redraws = remember("lesson_redraws", (), redraw) if again else None
    with stage:
        slide.show(
            flexibility_figure(fitted, ks, redraws),
            "flexibility",
            "Decision boundaries at two values of k, and error against 1/k",
            _about_redraws(redraws, ks) if redraws else _about_sample(fitted, ks),
        )


def _about_sample(fitted: Flexibility, ks: tuple[int, int]) -> list[str]:
    errors = (
        f"At k = {k}, {fitted.curve.train_error[k - 1]:.1%} training error and "
        f"{fitted.true_error[k - 1]:.1%} true error."
        for k in dict.fromkeys(ks)
    )
    return [
        " ".join(errors),
        "True error is the error on new points. The dashed Bayes boundary knows how they are made, and "
        f"nothing beats its {fitted.bayes_error:.1%}. The best k here is {fitted.best_k}, at "
        f"{fitted.true_error.min():.1%}. Cross-validation, which sees only these {ROWS} points, picks k = "
        f"{fitted.curve.best_k}.",
    ]


def _about_redraws(redraws: Redraws, ks: tuple[int, int]) -> list[str]:
    shares = (f"{redraws.disagreement(k):.0%} of new points at k = {k}" for k in dict.fromkeys(ks))
    return [
        f"Two samples disagree on {', and on '.join(shares)}.",
        f"Each green line is the boundary from another {ROWS} points. Lines that scatter show variance: the "
        "fit follows the luck of the sample. Lines that agree with each other but miss the dashed one show "
        "bias.",
    ]


LESSON = slide.Lesson("Small k, large k", "Small k chases noise; large k blurs", _render)
