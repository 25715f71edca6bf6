from types import SimpleNamespace

import pytest

from dxgraph.domain.network import NETWORK
from dxgraph.domain.notes import Note
from dxgraph.etl.assemble import knowledge_of
from dxgraph.etl.tables import read_source
from dxgraph.inference.extraction import BatchReader, Extractor
from dxgraph.text.clean import clean
from dxgraph.text.compose import compose
from dxgraph.text.layout import lay_out
from dxgraph.text.qualify import qualify
from dxgraph.text.reader import Reader
from dxgraph.text.terms import find_terms

# A vocabulary of no specialty that we bundle, so that the stages are seen to hold none.
TABLES = {
    "terms": """term,role,wordings,is_a
下肢,site,,
膝,site,膝关节,下肢
踝,site,,下肢
手背,site,,
背,site,,
疼痛,sign,痛,
肿胀,sign,,
骨折,sign,骨质不连续,
正常,sign,,
夜间,quality,,
X线,exam,,
""",
    "findings": """finding,kind,aliases,parts,is_a
下肢疼痛,symptom,,,
膝痛,symptom,,,下肢疼痛
夜间膝痛,symptom,,,膝痛
背痛,symptom,,,
膝肿胀,sign,,,
踝部折断,imaging,,踝+骨折,
跛行,symptom,瘸,,
发热,symptom,,,
寒战,symptom,,,
""",
    "diseases": "disease\n痛风\n",
}


@pytest.fixture(scope="package")
def small_reader(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vocabulary")
    for name, text in TABLES.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    return Reader(knowledge_of([read_source([folder], "test")], NETWORK))


@pytest.fixture(scope="package")
def stages(small_reader):
    """A function from a text to what each stage before linking makes of it."""

    def run(text):
        layout = lay_out(clean(text).text)
        tokens = find_terms(layout.body, small_reader.lexicon)
        qualifiers = qualify(tokens, layout.sections)
        phrases = compose(tokens, layout.sections, qualifiers.polarity, frozenset()).phrases
        return SimpleNamespace(tokens=tokens, qualifiers=qualifiers, phrases=phrases)

    return run


@pytest.fixture(scope="package")
def bundled_reader(bundled_knowledge):
    return Reader(bundled_knowledge)


@pytest.fixture(scope="package")
def extract(bundled_reader):
    extractor = Extractor(BatchReader(bundled_reader), unread=True)
    return lambda text: extractor.predict([Note("1", text)])[0]
