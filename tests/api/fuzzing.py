"""Schemathesis against a service of its own. For a long run: python -m tests.api.fuzzing SECONDS [SEED]."""

import subprocess
import sys
import tempfile
from pathlib import Path

from cli.stack.servers import LocalServers
from providers.builtin import BUILT_IN
from tests.deployment import ADMIN_KEY, Deployment, as_toml

CHECKS = "not_a_server_error,ignored_auth,response_schema_conformance,content_type_conformance"
SMALL = {"domains": ["T2"], "items_per_domain": 12}


def sealed_deployment(servers, folder):
    """No generated job can call any address: only `sim` allows any model, and no webhook is set."""
    endpoints = {name: {"allowed_models": []} for name in BUILT_IN}
    return Deployment(
        servers, folder, config={"endpoints": endpoints, "max_job_trials": 60, "max_active_jobs": 20}
    )


def plant_resources(service):
    """Values for parameters, so that generated requests get past a 404."""
    usable = [each["name"] for each in service.all("/v1/endpoints") if each["allowed_models"] != []]
    assert usable == ["sim"]
    job_id = service.run("sim/selective", "sim/confident", **SMALL)["id"]
    schedule = {"cron": "0 2 * * *", "job": {"models": ["sim/selective"], **SMALL}}
    return {
        "path.job_id": job_id,
        "path.trial_id": service.get(f"/v1/jobs/{job_id}/trials")["items"][0]["id"],
        "path.schedule_id": service.post("/v1/schedules", schedule)["id"],
        "query.a": f"{job_id}:sim/selective",
        "query.b": f"{job_id}:sim/confident",
        "query.jobs": job_id,
    }


def fuzz(service, *options, parameters=None):
    """With `parameters`, nothing is deleted, so that what they name stays."""
    config = service.folder / "schemathesis.toml"
    config.write_text(
        as_toml({"parameters": parameters or {}, "headers": {"Authorization": f"Bearer {ADMIN_KEY}"}})
    )
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "--config-file", config, "--no-color"),
        *("run", f"{service.url}/openapi.json", "--checks", CHECKS, "--warnings", "off"),
        *("--generation-database", "none", "--suppress-health-check", "all", "--request-timeout", "60"),
        *(("--exclude-method", "DELETE") if parameters else ()),
        *options,
    ]
    hooked = service.environ | {"SCHEMATHESIS_HOOKS": str(Path(__file__).with_name("fuzz_hooks.py"))}
    return subprocess.run(
        command, cwd=service.folder, env=hooked, capture_output=True, text=True, check=False
    )


def internal_errors(service):
    """Also those of the worker, which runs the jobs that were accepted."""
    return [line for line in service.log().splitlines() if '"level": "error"' in line]


def main(seconds, seed="0"):
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalServers(Path(folder)) as servers,
        sealed_deployment(servers, Path(folder)) as service,
    ):
        options = ("--seed", seed, "--max-time", str(int(seconds) // 2), "--continue-on-failure")
        runs = [fuzz(service, *options, parameters=each) for each in (plant_resources(service), None)]
        errors = internal_errors(service)
        print("Jobs:", service.sql("SELECT status, count(*) FROM analysis.jobs GROUP BY 1"))
    print(*(run.stdout + run.stderr for run in runs), *errors, sep="\n")
    sys.exit(bool(errors) or any(run.returncode for run in runs))


if __name__ == "__main__":
    main(*sys.argv[1:])
