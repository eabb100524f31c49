"""`--kernels`: kernels by target, within 100 columns."""

from collections.abc import Iterator, Sequence

from sycl_lint.output.columns import GAP, aligned
from sycl_lint.output.escaping import printable, printable_path
from sycl_lint.output.text import as_text
from sycl_lint.report.contents import KernelRow, KernelStatus

_WIDTH = 100
_MAX_LABEL = 36


def render(rows: Sequence[KernelRow]) -> str:
    """Targets that do not fit side by side go on in another table."""
    if not rows:
        return "No kernels.\n"
    labels = ["kernel", *(f"  {row.span.line:>4} {_shortened(printable(row.name), _MAX_LABEL)}" for row in rows)]
    columns = [[[printable(target)], *(_cell(row.statuses[target]) for row in rows)] for target in rows[0].statuses]
    pages = _pages(columns, _WIDTH - max(map(len, labels)))
    return "\n".join(as_text(_page(rows, labels, page)) for page in pages)


def _cell(status: KernelStatus) -> list[str]:
    """One line for each rule."""
    return [f"fails ({rule})" for rule in status.rules] or [status.status]


def _pages(columns: list[list[list[str]]], room: int) -> Iterator[list[list[list[str]]]]:
    page: list[list[list[str]]] = []
    left = room
    for column in columns:
        width = len(GAP) + max(len(line) for cell in column for line in cell)
        if page and width > left:
            yield page
            page, left = [], room
        page.append(column)
        left -= width
    yield page


def _page(rows: Sequence[KernelRow], labels: list[str], columns: list[list[list[str]]]) -> Iterator[str]:
    grid: list[list[str]] = []
    files: dict[int, str] = {}
    for index, label in enumerate(labels):
        cells = [[label], *(column[index] for column in columns)]
        if index == 1 or (index and rows[index - 1].span.path != rows[index - 2].span.path):
            files[len(grid)] = rows[index - 1].span.path
        grid += [[cell[line] if line < len(cell) else "" for cell in cells] for line in range(max(map(len, cells)))]
    for number, line in enumerate(aligned(grid)):
        if number in files:
            yield _shortened(printable_path(files[number]), _WIDTH)
        yield line


def _shortened(text: str, width: int) -> str:
    return text if len(text) <= width else "..." + text[3 - width :]
