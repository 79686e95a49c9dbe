"""The OpenAPI schema's account of what is the same at every address."""

from typing import Any

INTRODUCTION = """\
Send `Authorization: Token KEY`, with a key from the Account page or from `gait-portal token USER`.

Slow work answers 202 with a `job`. Poll `jobs/{id}/` until its `state` is neither `queued` nor
`running`. A search, trace or map that answers 202 with a `detail` is to be asked again after that.

A first script calls `POST studies/`, `POST studies/{id}/uploads/`, `GET recordings/?study=`,
`POST evaluations/` and `POST searches/`."""
REFUSALS = {
    "400": "The request cannot be met: `detail` says why, or each wrong field has its reasons.",
    "401": "No token, or one that is unknown or revoked.",
    "403": "Your role does not allow it.",
    "404": "There is no such thing in any study of yours.",
    "429": "Too many requests.",
}


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["info"]["description"] = INTRODUCTION
    content = {"application/json": {"schema": {"type": "object"}}}
    result["components"]["responses"] = {
        status: {"description": meaning, "content": content} for status, meaning in REFUSALS.items()
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            for status in REFUSALS:
                operation["responses"][status] = {"$ref": f"#/components/responses/{status}"}
    return result
