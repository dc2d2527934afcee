"""The gate's verdict as Markdown for a pull request, and as JUnit XML."""

from collections import Counter
from xml.etree import ElementTree

from ..formats import markdown_table, one_line
from ..wording import ABSENT
from .cells import Cell, Check

_HEADLINES = {0: "passed", 1: "failed", 3: "not comparable"}
_JUNIT_TAGS = {
    "regressed": "failure",
    "failed": "error",
    "missing": "error",
    "not comparable": "error",
    "new": "skipped",
}
_HEADERS = ["Status", "Task", "Run", "Metric", "Reference", "Result", "Change", "Allowed", "Notes"]


def _row(cell: Cell) -> list[str]:
    def shown(value: float | None, style: str = "#.4g") -> str:
        return ABSENT if value is None else format(value, style)

    change = None if cell.result is None or cell.reference is None else cell.result - cell.reference
    return [
        *(cell.status, cell.task, cell.name, cell.metric.upper()),
        *(shown(cell.reference), shown(cell.result)),
        *(shown(change, "+z.4f"), shown(cell.tolerance, "+.4f")),
        "; ".join(cell.notes),
    ]


def markdown(check: Check) -> str:
    counts = Counter(cell.status for cell in check.cells)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    table = markdown_table(_HEADERS, map(_row, check.cells))
    return f"## Regression gate: {_HEADLINES[check.exit_status]}\n\n{summary}.\n\n{table}\n"


def junit(check: Check) -> str:
    tags = Counter(_JUNIT_TAGS.get(cell.status) for cell in check.cells)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="bench check",
        tests=str(len(check.cells)),
        failures=str(tags["failure"]),
        errors=str(tags["error"]),
        skipped=str(tags["skipped"]),
    )
    for cell in check.cells:
        names = {"classname": one_line(cell.task or "gate"), "name": one_line(cell.name)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if tag := _JUNIT_TAGS.get(cell.status):
            facts = (f"{name}: {text}" for name, text in zip(_HEADERS, _row(cell), strict=True))
            outcome = ElementTree.SubElement(case, tag, message=cell.status)
            outcome.text = "\n".join(map(one_line, facts))
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode", xml_declaration=True) + "\n"
