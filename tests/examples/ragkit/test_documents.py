from dataclasses import replace

from ragkit import Index


def test_documents_chunks_and_results_go_into_sets():
    index = Index(chunk_size=1)
    chunks = index.add("paper jam", "printing.txt", metadata={"tags": ["it"]})
    assert len({chunk.parent for chunk in chunks}) == 1
    assert len({*chunks, *index.chunks()}) == 2
    assert len({*index.search("paper jam"), *index.search("paper jam")}) == 2


def test_metadata_still_tells_two_documents_apart():
    [chunk] = Index().add("paper jam", metadata={"team": "it"})
    assert len({chunk.parent, replace(chunk.parent, metadata={"team": "hr"})}) == 2
