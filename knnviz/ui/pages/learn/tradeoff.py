"""Lesson 4: bias and variance."""

from knnviz.analysis.lessons.tradeoff import MOST_K, ROWS, SAMPLES, Tradeoff, decompose, draw_samples
from knnviz.figures.lessons.tradeoff import tradeoff_figure
from knnviz.ui.pages.learn import slide
from knnviz.ui.state import remember


def _render() -> None:
    stage, (first, second) = slide.layout(1, 1)
    help = "Each fit predicts the mean of this many nearest points."
    k = first.slider("k", 1, MOST_K, 10, help=help, **slide.remembered("tradeoff_k"))
    help = "The standard deviation of the points about the true curve. Its square is the noise in the error."
    noise = second.slider(
        "Scatter about the curve", 0.0, 1.0, 0.4, 0.05, help=help, **slide.remembered("scatter")
    )
    samples = remember("lesson_samples", (), draw_samples)
    parts = remember("lesson_tradeoff", noise, lambda: decompose(samples, noise))
    with stage:
        description = "Fits to many samples over the true curve, and the parts of their error against k"
        slide.show(tradeoff_figure(parts, k), "bias_and_variance", description, _sentences(parts, k))


def _sentences(parts: Tradeoff, k: int) -> list[str]:
    at = k - 1
    return [
        f"Squared bias {parts.squared_bias[at]:.3f} + variance {parts.variance[at]:.3f} + noise "
        f"{parts.noise:.3f} ≈ {parts.total[at]:.3f}. The error measured on new points is "
        f"{parts.test_error[at]:.3f}.",
        "Bias is the gap between the average fit and the true curve. Variance is how far the fits stray "
        f"from their average. No k removes the noise. Over {SAMPLES} samples of {ROWS} points, the sum is "
        f"least at k = {parts.best_k}.",
    ]


LESSON = slide.Lesson("Bias and variance", "k trades variance for bias", _render)
