package dev.tensite.gpucheck.parts;

import dev.tensite.Model;
import dev.tensite.admin.Reuse;
import dev.tensite.gpucheck.networks.Encoder;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.launcher.Tensite;
import java.io.IOException;

/** Replayed graphs give exactly what eager launches give, also when graphs evict each other. */
final class GraphsPart {
    private static final int CAPACITY = 2;
    private static final int LENGTHS = CAPACITY + 1;

    private record Counts(long captured, long replayed, long rejected, int resident) {}

    private GraphsPart() {}

    static void run(Stage stage, Findings findings) throws IOException {
        Encoder encoder = stage.encoder();
        Network network = encoder.build();
        try (Tensite eager = stage.runtime().set("cuda_graphs", "off").start();
                Tensite replaying = stage.runtime()
                        .set("cuda_graph_capacity", Integer.toString(CAPACITY))
                        .start()) {
            Model reference = Call.load(eager, network, Stage.CUDA);
            Model model = Call.load(replaying, network, Stage.CUDA);
            int wrong = 0;
            for (int visit = 0; visit < 2 * LENGTHS; visit++) {
                for (long seed : new long[] {1, 2, 1, 3}) {
                    var inputs = encoder.inputs(seed, 1, stage.length() - visit % LENGTHS);
                    wrong += new Call(model, inputs).output().equals(new Call(reference, inputs).output()) ? 0 : 1;
                }
            }
            findings.require(wrong == 0, wrong + " replayed calls differ from eager ones");

            Reuse.Report report = replaying.service(Reuse.class).reports().stream()
                    .filter(candidate -> candidate.site().equals(Stage.CUDA))
                    .findFirst()
                    .orElseThrow();
            findings.figure(
                    "graphs", new Counts(report.captured(), report.replayed(), report.rejected(), report.resident()));
            findings.require(report.rejected() == 0, "the driver rejected a capture");
            findings.require(
                    report.captured() > CAPACITY && report.replayed() > report.captured(),
                    "graphs were not replayed and evicted");

            var inputs = encoder.inputs(1, 1, stage.length());
            findings.figure(
                    "replay_beside_eager",
                    Race.between(
                            Race.turn(new Call(model, inputs), stage), Race.turn(new Call(reference, inputs), stage)));
        }
    }
}
