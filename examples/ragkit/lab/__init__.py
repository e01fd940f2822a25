"""Measures retrieval on a set of documents and questions. The Lab page and `ragkit eval` both run this."""
