"""Validates with pySHACL. Reads a list of {Shapes, Data} as JSON, and writes each one's results."""

import json
import logging
import sys

import pyshacl
import rdflib
from rdflib.namespace import SH

logging.disable(logging.CRITICAL)
rdflib.NORMALIZE_LITERALS = False


class KeepLabels(dict):
    def get(self, label, default=None):
        return rdflib.BNode(label)


def line(report, result):
    def text(predicate):
        return str(report.value(result, predicate, default=""))

    component = text(SH.sourceConstraintComponent).removeprefix(str(SH)).removesuffix("ConstraintComponent")
    shape = text(SH.sourceShape) if isinstance(report.value(result, SH.sourceShape), rdflib.URIRef) else ""
    severity = text(SH.resultSeverity).removeprefix(str(SH))
    return " | ".join([shape, component.lower(), severity, text(SH.focusNode), text(SH.value)])


def validate(case):
    data = rdflib.Graph().parse(data=case["Data"], format="nt", bnode_context=KeepLabels())
    shapes = rdflib.Graph().parse(data=case["Shapes"], format="turtle")
    _, report, _ = pyshacl.validate(data, shacl_graph=shapes, max_validation_depth=100)
    return [line(report, result) for result in report.objects(None, SH.result)]


json.dump([validate(case) for case in json.load(sys.stdin)], sys.stdout)
