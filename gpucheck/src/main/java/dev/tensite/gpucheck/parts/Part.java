package dev.tensite.gpucheck.parts;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/** The parts, in the order in which they run. */
public enum Part {
    DEVICE,
    CONFORMANCE,
    ENCODER,
    MATMUL,
    RESNET,
    GRAPHS,
    MEMORY,
    ROUTING,
    SWAPS;

    /** The entry of a part's process, whose arguments {@link Stage#process} writes. */
    static void main(String[] arguments) throws IOException {
        var stage = new Stage(Path.of(arguments[1]), Boolean.parseBoolean(arguments[2]), arguments[3]);
        var findings = new Findings(stage.folder(), stage.physical());
        try {
            valueOf(arguments[0]).run(stage, findings);
        } catch (Exception e) {
            e.printStackTrace();
            findings.problem(e.toString());
        }
        // A call that hangs in the driver must not keep the process alive.
        System.exit(0);
    }

    private void run(Stage stage, Findings findings) throws IOException, InterruptedException {
        switch (this) {
            case DEVICE -> DevicePart.run(stage, findings);
            case CONFORMANCE -> ConformancePart.run(stage, findings);
            case ENCODER -> NetworkPart.encoder(stage, findings);
            case MATMUL -> MatmulPart.run(stage, findings);
            case RESNET -> NetworkPart.resNet(stage, findings);
            case GRAPHS -> GraphsPart.run(stage, findings);
            case MEMORY -> MemoryPart.run(stage, findings);
            case ROUTING -> RoutingPart.run(stage, findings);
            case SWAPS -> SwapsPart.run(stage, findings);
        }
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
