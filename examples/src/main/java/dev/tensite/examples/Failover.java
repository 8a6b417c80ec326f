package dev.tensite.examples;

import dev.tensite.Formula;
import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Route;
import dev.tensite.Tensor;
import dev.tensite.admin.Routing;
import dev.tensite.launcher.Tensite;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;

/** Rehearses two failures of a device, on a machine that has none. No call fails. */
public final class Failover {
    private static final String DEVICE = "modeled";
    private static final String FAST = "launch_us=1,transfer_gbps=1000,gflops=100000";
    private static final int SIZE = 64;

    private Failover() {}

    public static void main(String[] arguments) throws InterruptedException {
        rehearse(System.out);
    }

    static void rehearse(PrintStream out) throws InterruptedException {
        try (Tensite runtime = Tensite.builder()
                        .set(DEVICE, FAST)
                        .set("accept_non_physical", "on")
                        .set("trial_budget_percent", "100")
                        .start();
                Model model = runtime.define(Formula.of(a -> a.matmul(a)))) {
            Routing routing = runtime.service(Routing.class);
            out.println("cold:     " + call(model));
            out.println("measured: " + callUntilOffloaded(model, routing));

            // A failed launch bars this program from the device until someone clears the deopt.
            runtime.configure(Map.of(DEVICE, FAST + ",launch_error=1"));
            out.println("failing:  " + call(model));
            out.println("barred:   " + call(model) + ", "
                    + runtime.deopts().getFirst().reason());

            runtime.configure(Map.of(DEVICE, FAST));
            routing.clearDeopts(DEVICE);
            out.println("cleared:  " + callUntilOffloaded(model, routing));

            // A lost device takes its whole site out, and the runtime's health says so.
            runtime.configure(Map.of(DEVICE, FAST + ",device_loss=1"));
            out.println("lost:     " + call(model) + ", " + runtime.health().state());
        }
    }

    /** The CPU answers until trial runs in the background have shown the device to be faster, and right. */
    private static String callUntilOffloaded(Model model, Routing routing) throws InterruptedException {
        String route = call(model);
        for (int i = 0; i < 100_000 && !route.startsWith(DEVICE); i++) {
            routing.awaitTrials(Duration.ofSeconds(10));
            route = call(model);
        }
        return route;
    }

    /** Squares a matrix of ones, checks the result, and says who answered and why. */
    private static String call(Model model) {
        float[] ones = new float[SIZE * SIZE];
        Arrays.fill(ones, 1);
        Result result = model.run(Tensor.of(ones, SIZE, SIZE));
        for (float sum : result.get(0).toFloatArray()) {
            if (sum != SIZE) {
                throw new IllegalStateException("a wrong result from " + result.route());
            }
        }
        Route.Leg leg = result.route().legs().getLast();
        return leg.site() + " " + leg.decision();
    }
}
