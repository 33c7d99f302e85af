"""A term tree as a file for other programs."""

import io
from collections.abc import Callable
from itertools import compress
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from hierarchy.links import ADDED
from hierarchy.statements import Reason
from hierarchy.tree import Tree
from searchui.search import spreadsheets

# The absolute address of a term's page; that of the tree for "".
Address = Callable[[str], str]

_NAMESPACES = {
    "xmlns:rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xmlns:skos": "http://www.w3.org/2004/02/skos/core#",
}
_COLUMNS = ("term", "concept", "score", "coverage", "stability", "evidence")


def to_skos(tree: Tree, address: Address) -> bytes:
    """Return a SKOS concept scheme in RDF/XML."""
    hierarchy = tree.hierarchy
    uris = {term: address(hierarchy.names[term]) for term in _terms(tree)}
    root, scheme_uri = Element("rdf:RDF", _NAMESPACES), address("")

    def point(element: Element, relation: str, targets: list[str]) -> None:
        for target in targets:
            SubElement(element, f"skos:{relation}", {"rdf:resource": target})

    scheme = SubElement(root, "skos:ConceptScheme", {"rdf:about": scheme_uri})
    point(scheme, "hasTopConcept", [uris[top] for top in tree.roots])
    concepts = {}
    for term, uri in uris.items():
        concept = concepts[term] = SubElement(root, "skos:Concept", {"rdf:about": uri})
        label = SubElement(concept, "skos:prefLabel", {"xml:lang": hierarchy.language})
        label.text = hierarchy.names[term]
        point(concept, "inScheme", [scheme_uri])
        point(concept, "broader", [uris[above] for above in tree.broader(term)])
        point(concept, "narrower", [uris[below] for below in tree.narrower(term)])
    for one, other in [*hierarchy.related.tolist(), *hierarchy.related[:, ::-1].tolist()]:
        # SKOS forbids "related" between a concept and its ancestor.
        in_line = tree.is_below(one, other) or tree.is_below(other, one)
        if one in uris and other in uris and not in_line:
            point(concepts[one], "related", [uris[other]])
    indent(root)
    return tostring(root, "utf-8", xml_declaration=True)


def to_graphml(tree: Tree, address: Address) -> bytes:
    """Return a directed graph whose edges run from a term to its broader term."""
    import networkx as nx  # it takes a quarter of a second, and only this needs it

    graph, names = nx.DiGraph(), tree.hierarchy.names
    for term in _terms(tree):
        documents = int(tree.hierarchy.documents[term])
        graph.add_node(names[term], label=names[term], documents=documents)
    graph.add_edges_from((link.pop("term"), link.pop("concept"), link) for link in _links(tree))
    file = io.BytesIO()
    nx.write_graphml(graph, file, named_key_ids=True)
    return file.getvalue()


def to_csv(tree: Tree, address: Address) -> bytes:
    rows = ([link[column] for column in _COLUMNS] for link in _links(tree))
    return b"".join(spreadsheets.to_csv([list(_COLUMNS), *rows]))


def _terms(tree: Tree) -> list[int]:
    links = tree.links
    return np.union1d(links["term"], links["concept"]).tolist()


def _links(tree: Tree) -> list[dict[str, Any]]:
    links = tree.links
    kinds = ["staff", *(reason.name.lower() for reason in Reason), "correlation"]
    evidence = np.column_stack((links["score"] == ADDED, links["reasons"], links["coverage"] > 0))
    return [
        link | {"evidence": " ".join(compress(kinds, found))}
        for link, found in zip(tree.hierarchy.as_dicts(links), evidence.tolist(), strict=True)
    ]


class TreeFormat(NamedTuple):
    title: str
    media_type: str
    write: Callable[[Tree, Address], bytes]


FORMATS = {
    "rdf": TreeFormat("SKOS", "application/rdf+xml", to_skos),
    "graphml": TreeFormat("GraphML", "application/graphml+xml", to_graphml),
    "csv": TreeFormat("CSV", "text/csv; charset=utf-8", to_csv),
}
