"""The networks of the GPU check in eager PyTorch, in full float precision. Needs no package but torch.

Usage: peer.py DEVICE (encoder HEADS | resnet | product)

It greets with "ready NAME" or with why it cannot serve, and then answers each line of its input with one line:
  weights, inputs   reads that .safetensors file of the working folder
  output            writes the result's bytes to the file "output", and answers with its shape
  time MILLISECONDS answers with the median milliseconds of the calls that fill so long a round
The greeting and every answer start with "tensite-peer: ". Other lines are ignored.
"""

import ctypes
import json
import sys
import time


def answer(text):
    print("tensite-peer:", *str(text).split(), flush=True)


try:
    import torch
    import torch.nn.functional as F
except Exception as error:
    answer(f"{sys.executable} cannot import torch ({error}); name another Python with --python")
    sys.exit()

# Products between two synchronisations, so that launching hides behind the device's work.
PRODUCT_BATCH = 10


def read_tensors(path):
    with open(path, "rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = file.read()
    header.pop("__metadata__", None)
    types = {"F32": torch.float32, "I64": torch.int64}
    return {
        name: torch.frombuffer(bytearray(data[slice(*entry["data_offsets"])]), dtype=types[entry["dtype"]]).reshape(
            entry["shape"]
        )
        for name, entry in header.items()
    }


def encoder(w, heads, ids, mask):
    def linear(name, x):
        return F.linear(x, w[name + ".weight"], w[name + ".bias"])

    def norm(name, x):
        return F.layer_norm(x, x.shape[-1:], w[name + ".weight"], w[name + ".bias"])

    def by_head(name, x):
        return linear(name, x).unflatten(-1, (heads, -1)).transpose(1, 2)

    x = norm("norm", F.embedding(ids, w["words"]) + w["positions"][: ids.shape[1]])
    bias = (1 - mask[:, None, None, :]) * -10000
    layer = 0
    while f"{layer}.out.bias" in w:
        query, key, value = (by_head(f"{layer}.{name}", x) for name in ("query", "key", "value"))
        mixed = F.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        x = norm(f"{layer}.norm1", linear(f"{layer}.out", mixed) + x)
        x = norm(f"{layer}.norm2", linear(f"{layer}.down", F.gelu(linear(f"{layer}.up", x))) + x)
        layer += 1
    return x


def resnet(w, image):
    def convolve(name, x, stride=1):
        weight = w[name + ".weight"]
        return F.conv2d(x, weight, w[name + ".bias"], stride, weight.shape[-1] // 2)

    x = F.max_pool2d(convolve("stem", image, 2).relu_(), 3, 2, 1)
    stage = 0
    while f"{stage}.0.a.bias" in w:
        block = 0
        while f"{stage}.{block}.a.bias" in w:
            name = f"{stage}.{block}"
            stride = 2 if stage > 0 and block == 0 else 1
            y = convolve(name + ".c", convolve(name + ".b", convolve(name + ".a", x).relu_(), stride).relu_())
            x = y.add_(convolve(name + ".shortcut", x, stride) if block == 0 else x).relu_()
            block += 1
        stage += 1
    return F.linear(x.mean((2, 3)), w["classifier.weight"], w["classifier.bias"])


class Peer:
    def __init__(self, device, kind, options):
        self.device, self.kind, self.options = device, kind, options
        self.weights, self.inputs = {}, {}

    def load_weights(self):
        for name, weight in read_tensors("weights.safetensors").items():
            # PyTorch keeps a linear layer's matrix the other way round.
            is_linear = name.endswith(".weight") and weight.dim() == 2
            self.weights[name] = (weight.t().contiguous() if is_linear else weight).to(self.device)

    def load_inputs(self):
        # A product is timed without transfers, and a network with them.
        place = self.device if self.kind == "product" else "cpu"
        self.inputs = {name: value.to(place) for name, value in read_tensors("inputs.safetensors").items()}

    def call(self):
        inputs = {name: value.to(self.device) for name, value in self.inputs.items()}
        if self.kind == "encoder":
            return encoder(self.weights, int(self.options[0]), **inputs).cpu()
        if self.kind == "resnet":
            return resnet(self.weights, **inputs).cpu()
        return torch.mm(inputs["a"], self.weights["b"])

    def write_output(self):
        output = self.call().cpu().contiguous()
        with open("output", "wb") as file:
            file.write(ctypes.string_at(output.data_ptr(), output.numel() * output.element_size()))
        return " ".join(map(str, output.shape))

    def median_milliseconds(self, round_milliseconds):
        batch = PRODUCT_BATCH if self.kind == "product" else 1
        times = []
        end = time.perf_counter() + round_milliseconds / 1000
        while not times or time.perf_counter() < end:
            start = time.perf_counter()
            for _ in range(batch):
                result = self.call()
            if result.is_cuda:
                torch.cuda.synchronize()
            times.append((time.perf_counter() - start) * 1000 / batch)
        return sorted(times)[len(times) // 2]


def main(device, kind, *options):
    if device == "cuda" and not torch.cuda.is_available():
        answer(f"PyTorch {torch.__version__} cannot use the GPU")
        return
    if not hasattr(F, "scaled_dot_product_attention"):
        answer(f"PyTorch {torch.__version__} is older than 2.0")
        return
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    peer = Peer(device, kind, options)
    requests = {
        "weights": peer.load_weights,
        "inputs": peer.load_inputs,
        "output": peer.write_output,
        "time": peer.median_milliseconds,
    }
    answer(f"ready PyTorch {torch.__version__} on {device}")
    with torch.inference_mode():
        for line in sys.stdin:
            request, *numbers = line.split()
            answer(requests[request](*map(float, numbers)))


if __name__ == "__main__":
    main(*sys.argv[1:])
