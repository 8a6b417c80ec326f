"""Holds a running server to NVIDIA's Python client. See docs/serving.md.

usage: check-clients.py HOST:PORT MODEL INPUTS.npz EXPECTED.npz
"""

import asyncio
import itertools
import sys

import numpy as np
import tritonclient.http as triton
import tritonclient.http.aio as triton_aio
from tritonclient.utils import InferenceServerException, np_to_triton_dtype

address, model, inputs_file, expected_file = sys.argv[1:]
arrays, expected = dict(np.load(inputs_file)), dict(np.load(expected_file))


def inputs(binary):
    return [
        triton.InferInput(name, list(array.shape), np_to_triton_dtype(array.dtype)).set_data_from_numpy(array, binary)
        for name, array in arrays.items()
    ]


def check(result, what):
    for name, array in expected.items():
        np.testing.assert_allclose(result.as_numpy(name), array, rtol=1e-3, atol=1e-4, strict=True)
    error = max(np.abs(result.as_numpy(name) - array).max() for name, array in expected.items())
    print(f"ok  {what}: largest error {error:.1e}, from {result.get_response()['parameters']['site']}")


async def with_asyncio():
    async with triton_aio.InferenceServerClient(address) as client:
        check(await client.infer(model, inputs(True)), "asyncio")


with triton.InferenceServerClient(address, concurrency=4) as client:
    assert client.is_server_live() and client.is_server_ready() and client.is_model_ready(model)
    assert "binary_tensor_data" in client.get_server_metadata()["extensions"]
    metadata = client.get_model_metadata(model)
    version = metadata["versions"][-1]
    assert {port["name"]: port["datatype"] for port in metadata["inputs"]} == {
        name: np_to_triton_dtype(array.dtype) for name, array in arrays.items()
    }
    assert {port["name"] for port in metadata["outputs"]} == set(expected)
    assert client.get_model_metadata(model, version) == metadata
    assert client.get_model_config(model)["max_batch_size"] == 0
    assert {"name": model, "version": version, "state": "READY"} in client.get_model_repository_index()
    print("ok  health, metadata, configuration and index")

    for binary_in, binary_out, coding in itertools.product((False, True), (False, True), (None, "gzip", "deflate")):
        result = client.infer(
            model,
            inputs(binary_in),
            model_version=version,
            outputs=[triton.InferRequestedOutput(name, binary_data=binary_out) for name in expected],
            request_id="42",
            request_compression_algorithm=coding,
            response_compression_algorithm=coding,
        )
        assert result.get_response()["id"] == "42"
        assert all(("data" in output) != binary_out for output in result.get_response()["outputs"])
        check(result, f"{'binary' if binary_in else 'JSON'} in, {'binary' if binary_out else 'JSON'} out, {coding or 'plain'}")

    for request in [client.async_infer(model, inputs(True)) for _ in range(4)]:
        check(request.get_result(), "concurrent")

    assert not client.is_model_ready(model + "-absent")
    try:
        client.infer(model + "-absent", inputs(True))
        sys.exit("an absent model answered")
    except InferenceServerException as refusal:
        assert refusal.status() == "404"
        print(f"ok  refused: {refusal}")

asyncio.run(with_asyncio())
