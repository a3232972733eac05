"""Small notebooks for tests to run."""

import nbformat

from physlib.course.notebooks import METADATA


def write_notebook(path, *codes):
    """A cell for each piece of code. It names its kernel, or JupyterLab would ask for one."""
    cells = [nbformat.v4.new_code_cell(code) for code in codes]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)
    return path
