"""Upload a zip of walks, evaluate three methods on it, and ask who else walks like the first.

pip install httpx
python first_study.py http://127.0.0.1:8000 TOKEN walks.zip
"""

import sys
import time
from pathlib import Path
from statistics import mean

import httpx

METHODS = ["signature", "mmc", "raw"]


def call(api: httpx.Client, method: str, path: str, **request: object) -> dict:
    response = api.request(method, path, **request)
    if response.is_error:
        sys.exit(f"{method} {path}: {response.status_code} {response.text}")
    return response.json()


def wait(api: httpx.Client, job_id: int) -> dict:
    while (job := call(api, "GET", f"jobs/{job_id}/"))["state"] in ("queued", "running"):
        time.sleep(0.5)
    if job["state"] != "succeeded":
        sys.exit(f"Job {job_id} is {job['state']}. {job['error']}")
    return job["result"]


def main(url: str, token: str, walks: str) -> None:
    headers = {"Authorization": f"Token {token}"}
    api = httpx.Client(base_url=f"{url}/api/v1/", headers=headers, timeout=300)
    study = call(api, "POST", "studies/", json={"name": Path(walks).stem})["id"]

    with Path(walks).open("rb") as file:
        upload = call(api, "POST", f"studies/{study}/uploads/", files={"file": file})
    imported = wait(api, upload["job"])
    print(imported["recordings"], "recordings")
    for problem in imported["files"]:
        print(problem["outcome"], problem["path"], problem["reason"])

    run = call(api, "POST", "evaluations/", json={"study": study, "methods": METHODS, "repeats": 5})
    wait(api, run["job"])
    rows = call(api, "GET", f"evaluations/{run['id']}/")["results"]
    for method in METHODS:
        eer = mean(row["eer"] for row in rows if row["method"] == method)
        print(f"{method}: equal error rate {eer:.3f}")

    walking = {"study": study, "status": "with-cycles"}
    query = call(api, "GET", "recordings/", params=walking)["results"][0]
    print("Nearest to", query["path"])
    for match in call(api, "POST", "searches/", json={"recording": query["id"]})["matches"][:3]:
        print(match["path"], f"{match['distance']:.2f}", "accepted" if match["accepted"] else "")


if __name__ == "__main__":
    main(*sys.argv[1:])
