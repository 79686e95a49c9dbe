"""The files of models, indexes and extractions. Each is written once, under a new name."""

from portal.identification.models import Extraction, GaitModel, Index
from portal.studies import files
from portal.studies.models import Study


def store(study: Study, data: bytes) -> str:
    name = files.store(f"{study.folder}/identification", data)
    files.flush(name)
    return name


def is_stored(name: str) -> bool:
    return bool(name) and files.path(name).exists()


def remove_unused_files(study: Study) -> None:
    """Call it with the study locked."""
    columns = (GaitModel, "file"), (Index, "file"), (Index, "map_file"), (Extraction, "file")
    used = {
        name
        for table, column in columns
        for name in table.objects.filter(study=study).values_list(column, flat=True)
    }
    files.remove_unused(f"{study.folder}/identification", used)
