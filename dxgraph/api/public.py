"""The names that `import dxgraph` offers. No module here imports a heavy library until it is called."""

from dxgraph.api.analysis import analyze, forget_analyses
from dxgraph.api.browsing import browser
from dxgraph.api.cases import SavingDiagnoser, forget
from dxgraph.api.classifier import classifier, classify, evaluate_classifier, train_classifier
from dxgraph.api.diabetes import (
    diabetes,
    evaluate_diabetes,
    recalibrate_diabetes,
    score_diabetes,
    screener,
    train_diabetes,
)
from dxgraph.api.diagnosis import diagnose, diagnoser, extract, extractor
from dxgraph.api.diagnosis_evaluation import evaluate_diagnosis
from dxgraph.api.diagnosis_training import train_diagnosis
from dxgraph.api.differential import differential, differential_ranker, evaluate_differential, train_differential
from dxgraph.api.embedding import embed, open_embedding, propose
from dxgraph.api.expert import expert_system
from dxgraph.api.exporting import export, to_networkx
from dxgraph.api.extractor import evaluate_extractor, train_extractor
from dxgraph.api.knowledge import check, load, unload
from dxgraph.api.labelled import label_links, labelled_records
from dxgraph.api.offline import prepare_offline
from dxgraph.api.predicting import predict, predict_to_file, to_frame
from dxgraph.api.querying import edit, queries, query, run_cypher
from dxgraph.api.session import connect
from dxgraph.api.specialties import export_specialty, template
from dxgraph.api.syndrome import differentiator, evaluate_syndrome, syndrome, train_syndrome
from dxgraph.domain.notes import Note
from dxgraph.domain.table import Table
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.errors import DxGraphError, InputError, ModelError, ServerError, TracesWarning
from dxgraph.files.label_columns import LabelOptions
from dxgraph.inference.classifier.settings import ClassifierSettings
from dxgraph.inference.diabetes.settings import DiabetesSettings
from dxgraph.inference.differential.settings import DifferentialSettings, TopicSettings
from dxgraph.inference.extractor.settings import ExtractorSettings
from dxgraph.inference.noderank.settings import Settings
from dxgraph.inference.syndrome.settings import SyndromeSettings
from dxgraph.inference.words import Preparation
from dxgraph.labs.checkups import TableOptions

__all__ = [
    "ClassifierSettings",
    "DiabetesSettings",
    "DifferentialSettings",
    "DxGraphError",
    "EmbeddingSettings",
    "ExtractorSettings",
    "InputError",
    "LabelOptions",
    "ModelError",
    "Note",
    "Preparation",
    "SavingDiagnoser",
    "ServerError",
    "Settings",
    "SyndromeSettings",
    "Table",
    "TableOptions",
    "TopicSettings",
    "TracesWarning",
    "analyze",
    "browser",
    "check",
    "classifier",
    "classify",
    "connect",
    "diabetes",
    "diagnose",
    "diagnoser",
    "differential",
    "differential_ranker",
    "differentiator",
    "edit",
    "embed",
    "evaluate_classifier",
    "evaluate_diabetes",
    "evaluate_diagnosis",
    "evaluate_differential",
    "evaluate_extractor",
    "evaluate_syndrome",
    "expert_system",
    "export",
    "export_specialty",
    "extract",
    "extractor",
    "forget",
    "forget_analyses",
    "label_links",
    "labelled_records",
    "load",
    "open_embedding",
    "predict",
    "predict_to_file",
    "prepare_offline",
    "propose",
    "queries",
    "query",
    "recalibrate_diabetes",
    "run_cypher",
    "score_diabetes",
    "screener",
    "syndrome",
    "template",
    "to_frame",
    "to_networkx",
    "train_classifier",
    "train_diabetes",
    "train_diagnosis",
    "train_differential",
    "train_extractor",
    "train_syndrome",
    "unload",
]
