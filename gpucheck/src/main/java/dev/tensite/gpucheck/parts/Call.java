package dev.tensite.gpucheck.parts;

import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.gpucheck.networks.Network;
import java.util.Map;

/** A model with its inputs. */
record Call(Model model, Map<String, Tensor> inputs) implements Runnable {
    static Model load(TensorRuntime runtime, Network network, String site) {
        return runtime.load(network.onnx(), LoadOptions.builder().site(site).build());
    }

    Result result() {
        return model.run(inputs);
    }

    Tensor output() {
        return result().get(0);
    }

    @Override
    public void run() {
        result();
    }
}
