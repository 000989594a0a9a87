# Editors and type checkers cannot follow the lazy imports of __init__.py, so they read this instead.

from knnviz.analysis.explanation import explain as explain
from knnviz.analysis.features.importance import feature_importance as feature_importance
from knnviz.analysis.features.selection import select_features as select_features
from knnviz.analysis.inspection import inspect as inspect
from knnviz.analysis.layout import layout as layout
from knnviz.analysis.validation.curve import error_curve as error_curve
from knnviz.analysis.validation.references import compare_models as compare_models
from knnviz.data.generators import generate as generate
from knnviz.data.loading import load as load
from knnviz.engine.estimators import KNNClassifier as KNNClassifier
from knnviz.engine.estimators import KNNRegressor as KNNRegressor
from knnviz.engine.neighbors import neighbors as neighbors
from knnviz.errors import InputError as InputError
from knnviz.figures.plotting import plot as plot
