package dev.tensite.bench;

import dev.tensite.Tensor;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Request;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;

/**
 * A site that really takes the time of a fast device with a slow launch. It has the CPU compute each result once,
 * remembers it, and spends the time waiting. It is a bundle by itself, so it has no nested class.
 */
public final class DelayedSite implements BundleActivator, TensorExecutor {
    static final String NAME = "delayed";

    private static final long LAUNCH_NANOS = 300_000;
    private static final long OPERATIONS_PER_NANO = 1000;

    private final SiteCard card = SiteCard.builder(NAME, "1", DeviceIdentity.of("A delay", "1", "clock"))
            .build();
    private @Nullable TensorExecutor cpu;

    @Override
    public void start(BundleContext context) throws InvalidSyntaxException {
        cpu = context.getServiceReferences(TensorExecutor.class, null).stream()
                .map(context::getService)
                .filter(site -> site.card().name().equals("cpu"))
                .findAny()
                .orElseThrow();
        context.registerService(TensorExecutor.class, this, null);
    }

    @Override
    public void stop(BundleContext context) {}

    @Override
    public SiteCard card() {
        return card;
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        AtomicReference<Map.Entry<List<Tensor>, List<Tensor>>> last =
                new AtomicReference<>(Map.entry(List.of(), List.of()));
        return (inputs, _) -> {
            long end = System.nanoTime() + LAUNCH_NANOS + program.work() / OPERATIONS_PER_NANO;
            Map.Entry<List<Tensor>, List<Tensor>> known = last.get();
            if (!known.getKey().equals(inputs)) {
                known = Map.entry(inputs, Objects.requireNonNull(cpu).execute(Request.of(program, inputs)));
                last.set(known);
            }
            while (System.nanoTime() - end < 0) {
                Thread.onSpinWait();
            }
            return known.getValue();
        };
    }
}
