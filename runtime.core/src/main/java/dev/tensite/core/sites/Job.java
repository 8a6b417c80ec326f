package dev.tensite.core.sites;

import dev.tensite.Tensor;
import dev.tensite.core.rewrite.HalfPrecision;
import dev.tensite.program.Program;
import dev.tensite.site.PrepareOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A traced program with the bounds that it runs under. Generations key their executables by its identity, and close
 * them when the last hold on it is released.
 */
public final class Job {
    /** Programs with less work than this look at the clock only now and then, since that would show in their time. */
    private static final long SMALL_WORK = 1 << 16;

    private static final int SMALL_CALLS_PER_LOOK = 64;
    private static final long SAMPLE_NANOS = Duration.ofSeconds(1).toNanos();

    private final Program program;
    private final PrepareOptions options;
    private final Holds holds;
    private final String model;
    private final String site;
    private final SiteRegistry registry;
    private final Owner owner;
    private volatile @Nullable Job halved;

    // Threads race on these two, at the cost of a sample too many or too few.
    private int callsUntilLook;
    private long nextSample = System.nanoTime();

    /** Creates a job whose weights, if it has any, its creator keeps alive. */
    public Job(Program program, PrepareOptions options, SiteRegistry registry) {
        this(program, options, registry, new Owner(() -> {}), "a program", SiteRegistry.AUTO);
    }

    /** Creates a job of a model that the caller holds. The model's weights live for as long as the job is held. */
    public Job(Program program, PrepareOptions options, SiteRegistry registry, Owner owner, String model, String site) {
        this.program = program;
        this.options = options;
        this.registry = registry;
        this.owner = owner;
        this.model = model;
        this.site = site;
        this.holds = new Holds(this::free);
        owner.holds().acquire();
    }

    private void free() {
        registry.forget(this);
        Job variant = halved;
        if (variant != null) {
            variant.holds().release();
        }
        owner.holds().release();
    }

    /** This job in reduced precision, which lives as long as this one. The caller holds this job. */
    public synchronized Job halved() {
        Job variant = halved;
        if (variant == null) {
            variant = new Job(HalfPrecision.of(program), options, registry, owner, model, site);
            halved = variant;
        }
        return variant;
    }

    public Owner owner() {
        return owner;
    }

    /** The name of the model that runs this job. */
    public String model() {
        return model;
    }

    /** The site that the model asked for. */
    public String site() {
        return site;
    }

    /** Offers the inputs of a call that succeeded, for checking later generations. The caller holds the job. */
    public void offerSample(List<Tensor> inputs) {
        if (--callsUntilLook > 0) {
            return;
        }
        callsUntilLook = program.work() < SMALL_WORK ? SMALL_CALLS_PER_LOOK : 1;
        long now = System.nanoTime();
        if (now - nextSample >= 0) {
            nextSample = now + SAMPLE_NANOS;
            registry.recentInputs().add(this, inputs);
        }
    }

    /** The program as traced, before any site's rewrites. */
    public Program program() {
        return program;
    }

    public PrepareOptions options() {
        return options;
    }

    public Holds holds() {
        return holds;
    }
}
