package dev.tensite.cpu;

import dev.tensite.LimitExceededException;
import dev.tensite.Tensor;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Setting;
import dev.tensite.cpu.command.Assembly;
import dev.tensite.cpu.command.Command;
import dev.tensite.cpu.command.Constants;
import dev.tensite.cpu.kernel.Kernels;
import dev.tensite.cpu.lowering.Translator;
import dev.tensite.cpu.memory.ArenaSize;
import dev.tensite.cpu.memory.Frame;
import dev.tensite.cpu.memory.Frames;
import dev.tensite.cpu.memory.Weights;
import dev.tensite.cpu.pool.Workers;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.program.Value;
import dev.tensite.site.CallContext;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Evidence;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.SiteOutOfMemoryException;
import dev.tensite.site.TensorExecutor;
import dev.tensite.site.TrimMemory;
import dev.tensite.site.WarmUp;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;

/** The site that computes on the host's processors. */
@Component(
        immediate = true,
        service = {TensorExecutor.class, Configurable.class})
public final class CpuSite implements TensorExecutor, Configurable, WarmUp, TrimMemory, AutoCloseable {
    private static final String REVISION = "1";
    private static final int MAX_THREADS = 1024;

    /** The share of the heap that idle scratch memory may take. */
    private static final int IDLE_SHARE = 8;

    private final Setting<Integer> threads = Setting.integer(
            "threads", Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS), 1, MAX_THREADS);
    private final Workers workers = new Workers(threads.fallback());
    private final Frames frames = new Frames(workers, Runtime.getRuntime().maxMemory() / IDLE_SHARE);
    private final Map<Scope, Weights> weights = Collections.synchronizedMap(new IdentityHashMap<>());
    private final LongAdder runs = new LongAdder();
    private final Kernels kernels;
    private final SiteCard card;

    /** Starts the site on the best kernels that this JVM can run. */
    @Activate
    public CpuSite() {
        this(KernelChoice.forThisJvm());
    }

    /** Starts the site on the given kernels, which it closes in the end. */
    public CpuSite(Kernels kernels) {
        this.kernels = kernels;
        Set<String> operations = new HashSet<>(Operation.PRIMITIVES);
        operations.addAll(Lowering.COMPOSITES);
        DeviceIdentity device = DeviceIdentity.of(
                System.getProperty("os.arch", "unknown") + " processor",
                "Java " + Runtime.version().feature(),
                kernels.description());
        card = SiteCard.builder("cpu", REVISION, device)
                .onHost()
                .operations(operations)
                .build();
    }

    @Override
    public SiteCard card() {
        return card;
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        int maxThreads = Math.max(1, options.maxThreads());
        Constants constants = new Constants(program, scope -> weights.computeIfAbsent(scope, _ -> new Weights()));
        Assembly assembly = new Assembly(kernels, constants, Math.min(maxThreads, workers.threads()));
        try {
            Translator.translate(program, assembly);
        } catch (OutOfMemoryError e) {
            throw outOfMemory("the model's weights", e);
        }
        ArenaSize arena = assembly.placeRegions();
        long bytes = arena.bytes();
        for (Value output : program.outputs()) {
            bytes += output.type().byteSize();
        }
        if (bytes > options.maxCallBytes()) {
            throw new LimitExceededException("this call needs " + bytes + " bytes of memory, above the limit of "
                    + options.maxCallBytes() + "; use smaller inputs or raise call_memory_mb");
        }
        Command script = assembly.script();
        int outputs = program.outputs().size();
        return (inputs, context) -> run(script, arena, inputs, new Tensor[outputs], context, maxThreads);
    }

    private List<Tensor> run(
            Command script,
            ArenaSize arena,
            List<Tensor> inputs,
            Tensor[] outputs,
            CallContext context,
            int maxThreads) {
        runs.increment();
        Frame frame = null;
        workers.enter();
        try {
            frame = frames.acquire(arena);
            frame.begin(inputs, outputs, context, maxThreads);
            script.run(frame);
            return List.of(outputs);
        } catch (OutOfMemoryError e) {
            throw outOfMemory("a call that needs " + arena.bytes() + " bytes besides its outputs", e);
        } finally {
            workers.leave();
            if (frame != null) {
                frames.release(frame);
            }
        }
    }

    private SiteOutOfMemoryException outOfMemory(String purpose, OutOfMemoryError cause) {
        frames.trim();
        return new SiteOutOfMemoryException(
                "the Java heap has no room for " + purpose + "; raise -Xmx or use smaller inputs", cause);
    }

    @Override
    public Evidence flush() {
        return Evidence.of(runs.sumThenReset(), 0, 0, 0);
    }

    @Override
    public void release(Scope scope) {
        if (weights.remove(scope) != null) {
            frames.forgetWeights();
        }
    }

    @Override
    public List<Setting<?>> settings() {
        return List.of(threads);
    }

    @Override
    public void configure(Map<String, String> values) {
        workers.resize(threads.in(values));
    }

    @Override
    public boolean awaitWarm(Duration timeout) throws InterruptedException {
        return kernels.awaitWarm(timeout);
    }

    @Override
    public long trimMemory() {
        return frames.trim();
    }

    /** Ends the site's threads. Calls in progress finish on their own. */
    @Deactivate
    @Override
    public void close() {
        kernels.close();
        workers.close();
        weights.clear();
        frames.trim();
    }
}
