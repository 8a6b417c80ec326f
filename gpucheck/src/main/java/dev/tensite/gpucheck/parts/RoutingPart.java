package dev.tensite.gpucheck.parts;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.admin.Routing;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.networks.Product;
import dev.tensite.launcher.Tensite;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.OptionalDouble;

/** Products of growing size on each site and on {@code auto}, which should cross over to the GPU where that wins. */
final class RoutingPart {
    /** {@code auto} leaves the CPU only for a margin, and hands device calls to another thread. */
    private static final double SHARE_OF_BETTER_SITE = 0.75;

    private record Choice(double cpuMs, double cudaMs, double autoMs, String site, String decision) {}

    private RoutingPart() {}

    static void run(Stage stage, Findings findings) throws IOException, InterruptedException {
        var product = new Product(stage.sized(512, 16));
        Network network = product.build();
        try (Tensite runtime = stage.runtime().start()) {
            Routing routing = runtime.service(Routing.class);
            routing.profile(Stage.PROFILE);
            Model onCpu = Call.load(runtime, network, Stage.CPU);
            Model onGpu = Call.load(runtime, network, Stage.CUDA);
            Model routed = Call.load(runtime, network, Stage.AUTO);
            List<Double> ratios = new ArrayList<>();
            for (int rows : stage.sized(List.of(1, 8, 64, 512, 4096, 16_384), List.of(1, 64))) {
                var inputs = product.inputs(rows);
                var cpu = new Call(onCpu, inputs);
                var auto = new Call(routed, inputs);
                Race sites = Race.between(Race.turn(new Call(onGpu, inputs), stage), Race.turn(cpu, stage));
                Race choice = Race.between(
                        Race.turn(auto, stage), Race.turn(sites.ratio() > 1 ? new Call(onGpu, inputs) : cpu, stage));
                Result result = auto.result();
                Route.Leg leg = result.route().legs().getLast();
                findings.figure(
                        rows + "_rows",
                        new Choice(sites.otherMs(), sites.oursMs(), choice.oursMs(), leg.site(), leg.decision()));
                findings.require(Findings.agrees(result.get(0), cpu.output()), "auto is wrong at " + rows + " rows");
                ratios.add(choice.ratio());
            }
            findings.require(routing.awaitTrials(Duration.ofSeconds(30)), "a trial run does not end");
            findings.require(runtime.deopts().isEmpty(), "the device was deopted: " + runtime.deopts());
            findings.target(
                    "auto at its worst size beside the better site",
                    SHARE_OF_BETTER_SITE,
                    OptionalDouble.of(Collections.min(ratios)));
        }
    }
}
