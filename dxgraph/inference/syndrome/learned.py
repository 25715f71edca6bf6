"""The graph of one training set: the curated knowledge with those records' counts. Nothing is stored."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np

from dxgraph.domain.knowledge import Knowledge
from dxgraph.domain.notes import Note
from dxgraph.domain.tcm import ELEMENT_KINDS, TCM, TcmRecord
from dxgraph.embeddings.graphs import entity_of
from dxgraph.embeddings.settings import EmbeddingSettings
from dxgraph.embeddings.triples import Triple
from dxgraph.embeddings.vectors import Embedding
from dxgraph.etl.assemble import extended
from dxgraph.etl.tcm_records import records_source
from dxgraph.inference.syndrome.votes import ElementGraph
from dxgraph.text.tcm import TcmReader

# A common finding meets every element in some record. Only a link of this weight says something about it.
_LEAST_WEIGHT = 0.75


class LearnedGraph:
    def __init__(self, curated: Knowledge, records: Sequence[TcmRecord] = ()) -> None:
        self.knowledge = extended(curated, records_source(records, curated, "records")[0], TCM) if records else curated
        self.reader = TcmReader(self.knowledge)
        self.graph = ElementGraph(self.knowledge, self.reader.hierarchy)
        self.names = list(map(entity_of, self.knowledge.concepts))

    def targets(self, records: Sequence[TcmRecord]) -> tuple[np.ndarray, np.ndarray]:
        """Each record's elements, and where they are known: a name such as 湿热 says nothing about locations."""
        truth = self.graph.marks([self.graph.names.labels(record) for record in records])
        return truth, self.graph.kinds_in(truth)

    def textbook_cases(self, seed: int) -> list[TcmRecord]:
        """Each curated syndrome as a list of its findings, which teaches the locations that names leave out."""
        concepts, names, chance = self.knowledge.concepts, self.graph.names, Random(seed)
        findings: dict[int, list[str]] = defaultdict(list)
        for edge in self.knowledge.of("SEEN_IN"):
            if edge.end in names.elements_of and concepts[edge.end].tier == "curated":
                findings[edge.end].append(concepts[edge.start].name)
        cases = []
        for place, own in sorted(findings.items()):
            locations, natures = (
                tuple(concepts[element].name for element in names.elements_of[place] if names.kinds[element] == kind)
                for kind in ELEMENT_KINDS
            )
            note = Note(concepts[place].name, ",".join(chance.sample(own, len(own))))
            cases.append(TcmRecord(note, note.id, (), locations=locations, natures=natures))
        return cases

    @cached_property
    def triples(self) -> list[Triple]:
        """The paper's relations: from a symptom or a chief complaint, to a location or a nature."""
        suggests = self.knowledge.of("SUGGESTS")
        complaints = {(edge.start, edge.end) for edge in suggests if edge.properties.get("complaints")}
        triples = []
        for finding, column in np.argwhere(self.graph.weights >= _LEAST_WEIGHT).tolist():
            element = self.graph.elements[column]
            for role in ("symptom", "complaint") if (finding, element) in complaints else ("symptom",):
                triples.append((self.names[finding], f"{role}_{self.graph.names.kinds[element]}", self.names[element]))
        return triples

    def embedding(self, method: str, seed: int) -> Embedding:
        from dxgraph.embeddings.training import embed

        return embed(self.triples, method, EmbeddingSettings(seed=seed))  # type: ignore[arg-type]

    def vectors(self, embedding: Embedding | None) -> np.ndarray:
        """(concepts, d), with zeros for whatever has no vector."""
        return embedding.vectors_of(self.names) if embedding else np.zeros((len(self.names), 1), dtype=np.float32)
