package dev.tensite.gpucheck.parts;

import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.admin.Routing;
import dev.tensite.gpucheck.networks.Network;
import dev.tensite.gpucheck.peers.Gpu;
import dev.tensite.launcher.Tensite;
import dev.tensite.site.SiteOutOfMemoryException;
import java.io.IOException;

/** While all of the GPU's memory is taken, the site says so and {@code auto} still answers. Afterwards the site works. */
final class MemoryPart {
    private MemoryPart() {}

    static void run(Stage stage, Findings findings) throws IOException {
        Network network = stage.encoder().build();
        var inputs = stage.encoder().inputs(1, stage.sized(16, 2), stage.length());
        try (var gpu = new Gpu();
                Tensite runtime = stage.runtime().start()) {
            Tensor expected = new Call(Call.load(runtime, network, Stage.CPU), inputs).output();
            var named = new Call(Call.load(runtime, network, Stage.CUDA), inputs);
            findings.figure("hoarded_bytes", gpu.hoard());
            findings.require(isRefused(named, findings), "the site ran although the device had no memory left");
            gpu.freeAll();
            findings.compare("error_afterwards", named.output(), expected);

            // Without a profile, auto would not try the device in a model's first call.
            Routing routing = runtime.service(Routing.class);
            routing.profile(Stage.PROFILE);
            var routed = new Call(Call.load(runtime, network, Stage.AUTO), inputs);
            findings.figure(
                    "auto_planned",
                    routing.explain(routed.model(), inputs).getFirst().site());
            gpu.hoard();
            Result result = routed.result();
            gpu.freeAll();
            Route.Leg leg = result.route().legs().getLast();
            findings.figure("auto_decision", leg.decision() + ": " + leg.reason());
            findings.compare("auto_error", result.get(0), expected);
            findings.require(runtime.health().isReady(), "afterwards the runtime is " + runtime.health());
            findings.require(runtime.deopts().isEmpty(), "running out of memory caused a deopt");
        }
    }

    private static boolean isRefused(Call call, Findings findings) throws IOException {
        try {
            call.run();
            return false;
        } catch (SiteOutOfMemoryException e) {
            findings.figure("refusal", String.valueOf(e.getMessage()));
            return true;
        }
    }
}
