import subprocess
import sys
import tomllib

import pytest
from pydantic import ValidationError

from core.endpoints import Endpoint, Limits
from core.errors import InvalidInputError
from providers.calls import Usage
from providers.catalog import Catalog

KEYS = dict.fromkeys(
    ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY", "AZURE_OPENAI_API_KEY"], "s3cr3t-key"
)
LAB = '[lab]\nbase_url = "http://lab.invalid/v1"\n'


def catalog(toml: str = "", **variables: str) -> Catalog:
    return Catalog({name: Endpoint(**table) for name, table in tomllib.loads(toml).items()}, KEYS | variables)


def test_a_name_splits_at_its_first_slash():
    model = catalog().resolve("vllm/Qwen/Qwen3-8B:fp8")
    assert (model.endpoint_name, model.name, model.simulated) == ("vllm", "Qwen/Qwen3-8B:fp8", False)


@pytest.mark.parametrize(
    ("model", "says"),
    [
        ("gpt-4.1", "endpoint/name"),
        ("openai/", "endpoint/name"),
        ("opnai/x", "did you mean 'openai'"),
        ("deepseek/x", "Set DEEPSEEK_API_KEY"),
        ("azure/x", "AZURE_OPENAI_ENDPOINT"),
        ("openai/" + "x" * 200, "at most 200"),
        ("openai/a b", "not a model's name"),
        ("openai/x\n", "not a model's name"),
        ("google/../files", "not a model's name"),
        ("google/x?alt=sse", "not a model's name"),
        ("google/x#", "not a model's name"),
        ("google/%2e%2e", "not a model's name"),
        ("google/a/b", "not a Gemini model's name"),
        ("google/x:countTokens", "not a Gemini model's name"),
        ("sim/no-such-respondent", "no-such-respondent"),
    ],
)
def test_a_model_that_cannot_be_called_is_refused_with_the_fix(model, says):
    with pytest.raises(InvalidInputError, match=says):
        catalog().resolve(model)


def test_a_key_with_a_line_break_is_refused_unseen():
    with pytest.raises(InvalidInputError, match="Copy the key again") as raised:
        catalog(OPENAI_API_KEY="sk-first\nsecond").resolve("openai/x")
    assert "first" not in str(raised.value)


def test_only_the_given_fields_replace_a_built_in_endpoint():
    endpoint = catalog("[anthropic]\nmax_concurrency = 4").resolve("anthropic/x").endpoint
    assert (endpoint.dialect, endpoint.max_concurrency) == ("anthropic", 4)
    assert (endpoint.base_url, endpoint.api_key_env) == ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY")


def test_key_variables_are_found_or_done_without():
    assert catalog().resolve("google/x").endpoint.api_key_env == "GOOGLE_API_KEY"
    assert catalog(GEMINI_API_KEY="k").resolve("google/x").endpoint.api_key_env == "GEMINI_API_KEY"
    assert catalog().resolve("vllm/x").endpoint.api_key_env is None
    assert catalog(VLLM_API_KEY="k").resolve("vllm/x").endpoint.api_key_env == "VLLM_API_KEY"
    assert not catalog('[deepseek]\napi_key_env = ""').resolve("deepseek/x").endpoint.api_key_env


def test_azure_takes_its_address_from_its_variable():
    model = catalog(AZURE_OPENAI_ENDPOINT="https://r.openai.azure.com/").resolve("azure/x")
    assert model.endpoint.base_url == "https://r.openai.azure.com/openai/v1"


def test_a_new_endpoint_borrows_a_providers_rules_but_not_its_key_or_price():
    model = catalog(LAB + 'provider = "openai"').resolve("lab/gpt-5.5")
    assert model.rules.cap_field == "max_completion_tokens"
    assert (model.endpoint.api_key_env, model.price) == (None, None)


def test_a_providers_own_host_is_recognised():
    china = catalog('[cn]\nbase_url = "https://dashscope.aliyuncs.com/compatible-mode/v1"')
    assert china.resolve("cn/qwen3.8-max").endpoint.provider == "alibaba"


def test_allowed_models_are_enforced():
    allowed = catalog('[openai]\nallowed_models = ["gpt-4.1*", "o3"]\n[google]\nallowed_models = []')
    assert allowed.resolve("openai/gpt-4.1-mini").name == "gpt-4.1-mini"
    for model in ("openai/o3-pro", "google/gemini-3.5-flash"):
        with pytest.raises(InvalidInputError, match="does not allow"):
            allowed.resolve(model)


def test_a_models_own_table_holds_over_globs_and_those_over_the_endpoint():
    tables = '[lab.models."big-1"]\nsize = 70\nmax_concurrency = 2\n[lab.models."big-*"]\nfamily = "big"\n'
    configured = catalog(f"{LAB}vision = false\nfold_system = true\n{tables}size = 1\nvision = true")
    model = configured.resolve("lab/big-1")
    assert (model.family, model.size, model.model_limits) == ("big", 70, Limits(max_concurrency=2))
    assert (model.rules.vision, model.rules.fold_system) == (True, True)
    assert configured.resolve("lab/other").rules.vision is False


def test_simulated_models_are_free_and_take_limits():
    model = catalog("[sim]\nmax_concurrency = 3").resolve("sim/selective")
    assert (model.simulated, model.endpoint.max_concurrency) == (True, 3)
    assert model.price.cost(Usage(10**6, 10**6)) == 0


@pytest.mark.parametrize(
    ("toml", "says"),
    [
        ('[sim]\nbase_url = "http://lab.invalid"', "only limits"),
        ('[sim]\ndialect = "openai"', "only limits"),
        ("[sim.models.selective]\nsize = 3", "only limits"),
        (LAB + 'dialect = "sim"', "cannot have the dialect sim"),
        ('[openai]\ndialect = "sim"', "cannot have the dialect sim"),
        ("[lab]\nmax_concurrency = 1", "needs a base_url"),
        ('["a/b"]\nbase_url = "http://lab.invalid"', "cannot name an endpoint"),
    ],
)
def test_a_bad_endpoint_is_refused(toml, says):
    with pytest.raises(InvalidInputError, match=says):
        catalog(toml)


@pytest.mark.parametrize(
    "fields",
    [
        {"base_url": "lab.invalid:8080/v1"},
        {"base_url": "http://lab.invalid:port/v1"},
        {"base_url": "http://me:hunter2@lab.invalid/v1"},
        {"base_url": "http://lab.invalid/v1?api_key=hunter2"},
        {"api_key_env": "sk-hunter2"},
        {"headers": {"Authorization": "Bearer hunter2"}},
        {"headers": {"x": "a\r\nb: c"}},
        {"extra_body": {"n": 5}},
        {"extra_body": {"generationConfig": {"maxOutputTokens": 10**6}}},
        {"models": {"x": {"input_usd_per_million": 1}}},
    ],
)
def test_a_bad_field_is_refused_without_showing_a_secret(fields):
    with pytest.raises(ValidationError) as raised:
        Endpoint(**fields)
    assert "hunter2" not in str(raised.value)


def test_endpoints_are_described_without_keys():
    described = {each.name: each for each in catalog(LAB).endpoints()}
    assert len(described) == 15
    assert [described[name].ready for name in ("openai", "sim", "lab", "zhipu")] == [True, True, True, False]
    assert "ZAI_API_KEY" in described["zhipu"].problem
    assert "s3cr3t" not in repr(described) + repr(catalog().resolve("openai/x"))


def test_resolving_imports_neither_the_http_client_nor_the_price_list():
    code = (
        "import sys; from providers.catalog import Catalog;"
        "Catalog({}, {'OPENAI_API_KEY': 'k'}).resolve('openai/gpt-4.1');"
        "print({'aiohttp', 'genai_prices', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
