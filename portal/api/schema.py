"""The OpenAPI schema's account of refusals, which are the same at every address."""

from typing import Any

REFUSALS = {
    "400": "The request cannot be met: `detail` says why, or each wrong field has its reasons.",
    "401": "No token, or one that is unknown or revoked.",
    "403": "Your role does not allow it.",
    "404": "There is no such thing in any study of yours.",
    "429": "Too many requests.",
}


def add_refusals(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    content = {"application/json": {"schema": {"type": "object"}}}
    result["components"]["responses"] = {
        status: {"description": meaning, "content": content} for status, meaning in REFUSALS.items()
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            for status in REFUSALS:
                operation["responses"][status] = {"$ref": f"#/components/responses/{status}"}
    return result
