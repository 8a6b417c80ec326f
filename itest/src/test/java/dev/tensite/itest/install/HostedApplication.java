package dev.tensite.itest.install;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.util.tracker.ServiceTracker;

/** A user's bundle in a stock framework. It runs a model, calls the recipe's component, and ends the process. */
public final class HostedApplication implements BundleActivator, Runnable {
    private static final long PATIENCE_MS = 120_000;

    private BundleContext context;

    @Override
    public void start(BundleContext context) {
        this.context = context;
        new Thread(this).start();
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    @SuppressWarnings("unchecked") // The recipe's service has no interface of its own.
    public void run() {
        int status = 1;
        try (Model model = await(TensorRuntime.class).load(Path.of("add.onnx"))) {
            Tensor row = Tensor.of(new float[] {1, 2}, 1, 2);
            Result result = model.run(row, row);
            System.out.println(Arrays.toString(result.get(0).toFloatArray()) + " from "
                    + result.route().site());
            System.out.println(await(Function.class).apply(List.of(3, 3)));
            status = 0;
        } catch (InterruptedException | RuntimeException | LinkageError failure) {
            System.err.println(failure);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    private <T> T await(Class<T> type) throws InterruptedException {
        ServiceTracker<T, T> tracker = new ServiceTracker<>(context, type, null);
        tracker.open();
        return Objects.requireNonNull(tracker.waitForService(PATIENCE_MS), type.getName());
    }
}
