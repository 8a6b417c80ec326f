package dev.tensite.modeled;

import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Evidence;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import dev.tensite.site.TrimMemory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;

/** One modeled device. Its behaviour may change at any time, also under calls. */
public final class ModeledSite implements TensorExecutor, TrimMemory, AutoCloseable {
    private static final String REVISION = "1";

    private final String name;
    private final DeviceIdentity device;
    private final DeviceMemory memory = new DeviceMemory();
    private final Map<Fault, LongAdder> fired = new ConcurrentHashMap<>();
    private volatile Faults faults;

    private final LongAdder runs = new LongAdder();
    private final LongAdder modeledNanos = new LongAdder();
    private final AtomicReference<Evidence> unflushed = new AtomicReference<>(Evidence.none());

    public ModeledSite(String name, Behaviour behaviour) {
        this.name = name;
        this.device =
                DeviceIdentity.of("Modeled device " + name, "none", "modeled").asNonPhysical();
        this.faults = new Faults(behaviour, fired);
    }

    @Override
    public SiteCard card() {
        return SiteCard.builder(name, REVISION, device)
                .memoryBytes(behaviour().memoryBytes())
                .build();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        Support support = supports(program);
        if (!support.isSupported()) {
            throw new UnsupportedException(support.toString());
        }
        Prepared prepared = new Prepared(program);
        if (prepared.scratchBytes > options.maxCallBytes()) {
            throw new LimitExceededException("the call needs " + prepared.scratchBytes + " bytes, above the limit of "
                    + options.maxCallBytes() + "; use smaller inputs or raise call_memory_mb");
        }
        faults.beforeAssembly();
        return prepared;
    }

    private final class Prepared implements Executable {
        private final Kernels kernels;
        private final long work;
        private final List<Constant> weights;
        private final long inputBytes;
        private final long outputBytes;
        private final long scratchBytes;

        Prepared(Program program) {
            kernels = new Kernels(program);
            work = program.work();
            weights = program.values().stream()
                    .flatMap(value -> value.constant().stream())
                    .filter(constant -> constant.scope().isPresent())
                    .distinct()
                    .toList();
            inputBytes = Kernels.bytesOf(program.inputs().stream());
            outputBytes = Kernels.bytesOf(program.outputs().stream());
            scratchBytes = kernels.peakBytes();
        }

        @Override
        public List<Tensor> run(List<Tensor> inputs, CallContext context) {
            Faults now = faults;
            now.beforeLaunch();
            long held = inputBytes + scratchBytes;
            long uploaded =
                    inputBytes + memory.admit(held, weights, now.behaviour().memoryBytes());
            try {
                List<Tensor> outputs = now.readBack(kernels.run(inputs, context));
                long nanos = now.behaviour().nanos(uploaded + outputBytes, work);
                context.moved(uploaded, outputBytes);
                context.synchronised();
                context.modeled(nanos);
                count(uploaded, outputBytes, nanos);
                return outputs;
            } finally {
                memory.leave(held);
            }
        }
    }

    private void count(long uploaded, long downloaded, long nanos) {
        runs.increment();
        modeledNanos.add(nanos);
        unflushed.updateAndGet(sum -> Evidence.of(
                sum.runs() + 1,
                sum.uploadedBytes() + uploaded,
                sum.downloadedBytes() + downloaded,
                sum.synchronisations() + 1));
    }

    /** A run is over when it returns, so no queue has to be waited for. */
    @Override
    public Evidence flush() {
        return unflushed.getAndSet(Evidence.none());
    }

    @Override
    public void release(Scope scope) {
        memory.evict(weight -> weight.scope().equals(Optional.of(scope)));
    }

    @Override
    public long trimMemory() {
        return memory.evict(_ -> true);
    }

    public Behaviour behaviour() {
        return faults.behaviour();
    }

    /** Takes other costs and faults from the next run on. Hung calls end, and the dice start again from the seed. */
    public synchronized void behave(Behaviour behaviour) {
        Faults before = faults;
        faults = new Faults(behaviour, fired);
        before.end();
    }

    /** How often a fault has struck. */
    public long fired(Fault fault) {
        return fired.getOrDefault(fault, new LongAdder()).sum();
    }

    /** How many runs returned outputs. */
    public long runs() {
        return runs.sum();
    }

    /** The modeled time of all those runs. */
    public Duration modeledTime() {
        return Duration.ofNanos(modeledNanos.sum());
    }

    /** Ends hung calls. */
    @Override
    public synchronized void close() {
        faults.end();
    }
}
