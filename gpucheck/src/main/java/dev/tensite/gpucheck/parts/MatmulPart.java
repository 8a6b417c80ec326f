package dev.tensite.gpucheck.parts;

import dev.tensite.Tensor;
import dev.tensite.formats.tensor.TensorFiles;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.networks.Product;
import dev.tensite.gpucheck.peers.AbsentPeerException;
import dev.tensite.gpucheck.peers.Cublas;
import dev.tensite.gpucheck.peers.Peer;
import dev.tensite.gpucheck.peers.PyTorch;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Collectors;

/** A large float product on the device alone, without transfers, beside cuBLAS: directly and through PyTorch. */
final class MatmulPart {
    private static final double SHARE_OF_CUBLAS = 0.7;

    private final Stage stage;
    private final Findings findings;
    private final int size;
    private final Network network;
    private final SequencedMap<String, Tensor> inputs;
    private final List<Double> peerMillis = new ArrayList<>();

    private record Bench(List<Kernel> byOp) {}

    private record Kernel(String kernel, double ms) {}

    private record Speed(String of, double ms, double gflops) {}

    private MatmulPart(Stage stage, Findings findings) {
        this.stage = stage;
        this.findings = findings;
        size = stage.sized(4096, 64);
        network = new Product(size).build();
        inputs = new Product(size).inputs(size);
    }

    static void run(Stage stage, Findings findings) throws IOException, InterruptedException {
        new MatmulPart(stage, findings).run();
    }

    private void run() throws IOException, InterruptedException {
        findings.figure("size", size);
        Tensor expected;
        try (Tensite runtime = stage.runtime().start()) {
            expected = new Call(Call.load(runtime, network, Stage.CPU), inputs).output();
            findings.compare("error", new Call(Call.load(runtime, network, Stage.CUDA), inputs).output(), expected);
        }
        double ours = timeKernels();
        Tensor a = inputs.firstEntry().getValue();
        try (Peer peer = new Cublas(a, network.weights().firstEntry().getValue())) {
            time("cublas", peer, expected);
        } catch (AbsentPeerException e) {
            findings.figure("cublas", "absent: " + e.getMessage());
        }
        try (PyTorch peer = stage.pyTorch(network, "product")) {
            peer.setInputs(inputs);
            time("pytorch", peer, expected);
        } catch (AbsentPeerException e) {
            findings.figure("pytorch", "absent: " + e.getMessage());
        }
        findings.target(
                "float matmul at 4096 beside cuBLAS",
                SHARE_OF_CUBLAS,
                peerMillis.stream().mapToDouble(peer -> peer / ours).min());
    }

    /** Without graphs, {@code bench --by-op} times each kernel between two CUDA events. */
    private double timeKernels() throws IOException, InterruptedException {
        Path model = Files.write(stage.folder().resolve("product.onnx"), network.onnx());
        Path inputFile = stage.folder().resolve("a.safetensors");
        Path output = stage.folder().resolve("bench.json");
        TensorFiles.write(inputFile, inputs);
        stage.command(
                        output,
                        "bench",
                        model.toString(),
                        "--inputs",
                        inputFile.toString(),
                        "--site",
                        Stage.CUDA,
                        "--set",
                        "cuda_graphs=off",
                        "--by-op",
                        "--seconds",
                        stage.sized("2", "0.05"))
                .waitFor();
        List<Kernel> kernels = Json.read(output, Bench.class).byOp();
        double millis = kernels.stream().mapToDouble(Kernel::ms).sum();
        if (millis <= 0) {
            throw new IllegalStateException("the site reported no time for its kernels");
        }
        findings.figure(
                "tensite", speed(kernels.stream().map(Kernel::kernel).collect(Collectors.joining(", ")), millis));
        return millis;
    }

    private void time(String key, Peer peer, Tensor expected) throws IOException {
        boolean agrees = findings.compare(key + "_error", peer.output(), expected);
        peer.millis(stage.round());
        double millis = peer.millis(stage.round().multipliedBy(5));
        findings.figure(key, speed(peer.name(), millis));
        if (agrees) {
            peerMillis.add(millis);
        }
    }

    private Speed speed(String of, double millis) {
        return new Speed(of, millis, 2 * Math.pow(size, 3) / millis / 1e6);
    }
}
