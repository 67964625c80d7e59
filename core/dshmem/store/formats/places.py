"""The front matter that says which project an entry or a note belongs to."""

from dshmem.domain.frontmatter import Document, Value
from dshmem.domain.place import Place


def read_project(document: Document) -> Place:
    return Place(
        workspace=document.get("workspace"),
        origin=document.get("origin"),
        checkout=document.get("checkout"),
        first_commit=document.get("first-commit"),
    )


def project_fields(place: Place) -> dict[str, Value]:
    return {
        "workspace": place.workspace or None,
        "origin": place.origin or None,
        "checkout": place.checkout or None,
        "first-commit": place.first_commit or None,
    }
