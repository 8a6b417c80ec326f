package dev.tensite.cuda;

import dev.tensite.Health;
import dev.tensite.LimitExceededException;
import dev.tensite.UnsupportedException;
import dev.tensite.core.reuse.Recordings;
import dev.tensite.core.reuse.Replaying;
import dev.tensite.cuda.driver.Context;
import dev.tensite.cuda.driver.Gpu;
import dev.tensite.cuda.lowering.Planner;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.run.Engine;
import dev.tensite.cuda.run.Limits;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Evidence;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.Recompile;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;
import dev.tensite.site.TrimMemory;
import java.util.Map;

/** The site of one GPU. */
public final class CudaSite implements TensorExecutor, TrimMemory, Recompile, Replaying, AutoCloseable {
    /** Changes whenever the kernels do. */
    static final String REVISION = "2";

    private final String name;
    private final Gpu gpu;
    private final DeviceIdentity identity;
    private final Planner planner;
    private final Context context;
    private final Engine engine;
    private volatile Limits limits;
    private volatile SiteCard ready;

    public CudaSite(String name, Gpu gpu) {
        this(name, gpu, Engine.Sizes.USUAL);
    }

    CudaSite(String name, Gpu gpu, Engine.Sizes sizes) {
        this.name = name;
        this.gpu = gpu;
        this.identity = gpu.identity();
        this.planner = new Planner(gpu.multiprocessors());
        this.context = new Context(name, gpu);
        this.limits = CudaSettings.limits(Map.of(), gpu.memoryBytes());
        this.ready = cardWith(Health.ready());
        this.engine = new Engine(context, sizes, () -> limits);
    }

    /** Takes the values of the settings. */
    public void configure(Map<String, String> values) {
        limits = CudaSettings.limits(values, gpu.memoryBytes());
        ready = cardWith(Health.ready());
    }

    @Override
    public SiteCard card() {
        return context.loss()
                .map(cause -> cardWith(Health.degraded(cause, true)))
                .orElse(ready);
    }

    private SiteCard cardWith(Health health) {
        return SiteCard.builder(name, REVISION, identity)
                .memoryBytes(limits.memoryBytes())
                .operations(Planner.OPERATIONS)
                .health(health)
                .build();
    }

    @Override
    public Support supports(Program program) {
        return planner.supports(program);
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        Support support = supports(program);
        if (!support.isSupported()) {
            throw new UnsupportedException("site \"" + name + "\" cannot run " + support);
        }
        Plan plan = planner.plan(program);
        long bytes = plan.arenaBytes() - plan.uploadEnd();
        if (bytes > options.maxCallBytes()) {
            throw new LimitExceededException("this call needs " + bytes + " bytes of device memory, above the limit of "
                    + options.maxCallBytes() + "; use smaller inputs or raise call_memory_mb");
        }
        return engine.prepare(plan);
    }

    /** A run is over when it returns, so nothing has to be waited for. */
    @Override
    public Evidence flush() {
        return engine.takeEvidence();
    }

    @Override
    public void release(Scope scope) {
        engine.release(scope);
    }

    @Override
    public long trimMemory() {
        return engine.trim();
    }

    @Override
    public void recompile() {
        engine.startAfresh();
    }

    @Override
    public Recordings.Tally recordings() {
        return engine.recordings();
    }

    @Override
    public void seal() {
        engine.seal();
    }

    /** Frees all that the site holds on the device, once its running calls have ended. */
    @Override
    public void close() {
        engine.close();
    }
}
