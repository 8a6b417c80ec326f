package dev.tensite.gpucheck.parts;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.gpucheck.networks.Encoder;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.networks.ResNet;
import dev.tensite.gpucheck.peers.AbsentPeerException;
import dev.tensite.gpucheck.peers.PyTorch;
import dev.tensite.gpucheck.peers.Timing;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;

/** A network against the CPU site for its results, and against eager PyTorch for its speed from host to host. */
final class NetworkPart {
    /** In rounds. The JIT compiler needs this long for the Java around the kernels. */
    private static final int WARM_UP = 5;

    private final Stage stage;
    private final Findings findings;
    private final SequencedMap<String, SequencedMap<String, Tensor>> shapes = new LinkedHashMap<>();

    private NetworkPart(Stage stage, Findings findings) {
        this.stage = stage;
        this.findings = findings;
    }

    static void encoder(Stage stage, Findings findings) throws IOException {
        var part = new NetworkPart(stage, findings);
        Encoder encoder = stage.encoder();
        int length = stage.length();
        int batch = stage.sized(16, 2);
        part.shapes.put("1x" + length, encoder.inputs(1, 1, length));
        part.shapes.put("1x" + length / 8, encoder.inputs(2, 1, length / 8));
        part.shapes.put(batch + "x" + length, encoder.inputs(3, batch, length));
        List<Race> races = part.run(encoder.build(), "encoder", Integer.toString(encoder.heads()));
        findings.target(
                "the encoder at 1x128 beside eager PyTorch",
                1,
                races.stream().mapToDouble(Race::ratio).findFirst());
    }

    static void resNet(Stage stage, Findings findings) throws IOException {
        var part = new NetworkPart(stage, findings);
        ResNet network = stage.sized(ResNet.FIFTY, ResNet.SMALL);
        for (int batch : List.of(1, stage.sized(8, 2))) {
            part.shapes.put(batch + "x3x" + network.side() + "x" + network.side(), network.inputs(batch));
        }
        part.run(network.build(), "resnet");
    }

    /** Gives a race for each shape, or none if there is no PyTorch. */
    private List<Race> run(Network network, String... kind) throws IOException {
        try (Tensite runtime = stage.runtime().start();
                Model onGpu = Call.load(runtime, network, Stage.CUDA);
                Model onCpu = Call.load(runtime, network, Stage.CPU)) {
            Map<String, Tensor> expected = new HashMap<>();
            for (var shape : shapes.entrySet()) {
                var call = new Call(onGpu, shape.getValue());
                findings.figure(shape.getKey() + "_first_ms", Timing.medianMillis(call, Duration.ZERO));
                Timing.medianMillis(call, stage.round().multipliedBy(WARM_UP));
                findings.figure(shape.getKey() + "_ms", Race.turn(call, stage).take());
                Tensor wanted = new Call(onCpu, shape.getValue()).output();
                expected.put(shape.getKey(), wanted);
                findings.compare(shape.getKey() + "_error", call.output(), wanted);
            }
            try (PyTorch peer = stage.pyTorch(network, kind)) {
                return race(onGpu, peer, expected);
            } catch (AbsentPeerException e) {
                findings.figure("pytorch", "absent: " + e.getMessage());
                return List.of();
            }
        }
    }

    private List<Race> race(Model onGpu, PyTorch peer, Map<String, Tensor> expected) throws IOException {
        findings.figure("pytorch", peer.name());
        List<Race> races = new ArrayList<>();
        for (var shape : shapes.entrySet()) {
            peer.setInputs(shape.getValue());
            findings.compare(
                    shape.getKey() + "_pytorch_error",
                    peer.output(),
                    Objects.requireNonNull(expected.get(shape.getKey())));
            races.add(Race.between(
                    Race.turn(new Call(onGpu, shape.getValue()), stage), () -> peer.millis(stage.round())));
            findings.figure(shape.getKey() + "_beside_pytorch", races.getLast());
        }
        return races;
    }
}
